# docs/operations.md explains it. The three secrets have no defaults: put them in .env.
name: rolltune

x-rolltune: &rolltune
  build:
    context: .
    target: cpu
    args:
      TORCH_INDEX_URL: ${TORCH_INDEX_URL:-}
  init: true
  restart: unless-stopped
  # Ray's object store, which holds the jobs' rows.
  shm_size: ${ROLLTUNE_SHM_SIZE:-4gb}

x-ray: &ray
  RAY_AUTH_MODE: token
  RAY_AUTH_TOKEN: ${RAY_AUTH_TOKEN:?Set it in .env}
  # A node that has lost its head starts afresh after this long, and not after a minute.
  RAY_gcs_rpc_server_reconnect_timeout_s: "5"

x-worker: &worker
  <<: *rolltune
  environment: *ray
  depends_on:
    head: {condition: service_healthy}
  healthcheck:
    test: [CMD-SHELL, "grep -qsx raylet /proc/[0-9]*/comm"]
    <<: &timing {interval: 10s, timeout: 10s, start_period: 120s}

services:
  api:
    <<: *rolltune
    command: python -m rolltune.service.launch rolltune serve --host 0.0.0.0
    environment:
      <<: *ray
      RAY_ADDRESS: head:6379
      MLFLOW_TRACKING_URI: http://mlflow:5000
      ROLLTUNE_API_TOKEN: ${ROLLTUNE_API_TOKEN:?Set it in .env}
      ROLLTUNE_DATABASE_URL: postgresql://rolltune@postgres/rolltune
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
      ROLLTUNE_DEFAULT_GPUS: ${ROLLTUNE_DEFAULT_GPUS:-}
    ports: ["${ROLLTUNE_BIND:-127.0.0.1}:${ROLLTUNE_PORT:-8000}:8000"]
    stop_grace_period: 30s
    depends_on:
      postgres: {condition: service_healthy}
      head: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/readyz')"]
      <<: *timing

  postgres:
    image: postgres:17
    restart: unless-stopped
    user: postgres
    environment:
      POSTGRES_USER: rolltune
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rolltune]
      <<: *timing

  # It has no login, and so no published port. People reach it at the API's /mlflow.
  mlflow:
    <<: *rolltune
    command:
      - mlflow
      - server
      - --app-name=rolltune
      - --host=0.0.0.0
      - --workers=1
      - --allowed-hosts=mlflow:5000,127.0.0.1:5000
      - --backend-store-uri=sqlite:///mlflow.db
      - --artifacts-destination=artifacts
    environment:
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
    volumes: ["mlflow:/data"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:5000/health')"]
      <<: *timing

  head:
    <<: *rolltune
    command: >-
      python -m rolltune.service.launch
      ray start --block --head --port=6379 --num-cpus=0 --num-gpus=0 --include-dashboard=false
    environment: *ray
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('head', 6379))"]
      <<: *timing

  worker:
    <<: *worker
    command: python -m rolltune.service.launch ray start --block --address=head:6379 --num-gpus=0
    scale: ${ROLLTUNE_WORKERS:-1}

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    command: python -m rolltune.service.launch ray start --block --address=head:6379
    build:
      context: .
      target: gpu
      args:
        CUDA_VERSION: ${CUDA_VERSION:-13.0}
        TORCH_INDEX_ROOT: ${TORCH_INDEX_ROOT:-}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

volumes:
  postgres:
  mlflow:
