# One image serves as the API, as MLflow, and as Ray's head and workers.
FROM python:3.11-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends g++ && rm -rf /var/lib/apt/lists/*
RUN python -m venv /opt/rolltune
ENV PATH=/opt/rolltune/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY constraints.txt ./

# Pip's usual torch for Linux brings the CUDA libraries. An index of CPU builds saves several GB.
FROM build AS build-cpu
ARG TORCH_INDEX_URL=
RUN pip install ${TORCH_INDEX_URL:+--index-url "$TORCH_INDEX_URL"} "$(grep '^torch==' constraints.txt)"
COPY . .
RUN pip install --constraint constraints.txt .

FROM build AS build-gpu
RUN pip install --constraint constraints.txt torch \
    && python -c "import torch; assert torch.version.cuda, 'This torch was built without CUDA.'"
COPY . .
RUN pip install --constraint constraints.txt .

FROM python:3.11-slim AS base
# LightGBM needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 1000 rolltune && install -d -o rolltune /data
ENV PATH=/opt/rolltune/bin:$PATH
ENV ROLLTUNE_HOME=/data
ENV RAY_USAGE_STATS_ENABLED=0
ENV MLFLOW_DISABLE_TELEMETRY=true
ENV MLFLOW_MODEL_CATALOG_URI=
USER rolltune
WORKDIR /data
CMD ["rolltune", "serve", "--host", "0.0.0.0"]

# The host's driver comes in through the NVIDIA Container Toolkit.
FROM base AS gpu
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=build-gpu /opt/rolltune /opt/rolltune

FROM base AS cpu
COPY --from=build-cpu /opt/rolltune /opt/rolltune
