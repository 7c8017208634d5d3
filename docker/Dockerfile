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
RUN useradd --home-dir /data --no-create-home --uid 10001 comptoir
RUN install -d -m 755 -o comptoir /data && install -d -m 755 /shop /shop/tools /shop/skills /shop/programs
COPY --from=build /opt/comptoir /opt/comptoir
ENV PATH=/opt/comptoir/bin:$PATH:/shop/programs PYTHONPATH=/shop/tools COMPTOIR_SKILLS_DIR=/shop/skills
ENV PYTHONUNBUFFERED=1 COMPTOIR_HOST=0.0.0.0
# All that is written is in /data, so a run with --user needs only a folder of its own there.
ENV HOME=/data COMPTOIR_DATA_DIR=/data HF_HOME=/data/models
USER comptoir
WORKDIR /data
EXPOSE 8000
CMD ["comptoir", "serve"]
