FROM python:3.11-slim AS build
WORKDIR /source
COPY requirements.txt .
RUN python -m venv /opt/comptoir && /opt/comptoir/bin/pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY assistant assistant
COPY orders orders
COPY templates templates
RUN /opt/comptoir/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 comptoir && install -d -o comptoir /data
COPY --from=build /opt/comptoir /opt/comptoir
ENV PATH=/opt/comptoir/bin:$PATH PYTHONUNBUFFERED=1 COMPTOIR_DATA_DIR=/data COMPTOIR_HOST=0.0.0.0 HF_HOME=/data/models
USER comptoir
WORKDIR /home/comptoir
EXPOSE 8000
CMD ["comptoir", "serve"]
