"""The FastAPI application, and the server that runs it with the queue, Ray and MLflow."""
