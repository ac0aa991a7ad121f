# .ci/run repeats the two install steps outside Docker: keep them alike.
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN pip wheel --no-cache-dir -c constraints.txt --wheel-dir /wheels ".[postgres]"
RUN python -m venv /opt/turnkeeper \
    && /opt/turnkeeper/bin/pip install --no-cache-dir --no-index --find-links /wheels "turnkeeper[postgres]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home turnkeeper && install -d -o turnkeeper -m 700 /data
COPY --from=build /opt/turnkeeper /opt/turnkeeper
ENV PATH=/opt/turnkeeper/bin:$PATH PYTHONUNBUFFERED=1 TURNKEEPER_MONITORING__PORT=8321
USER 10001
# The database, config.toml if there is one, and backups all live in the working directory.
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m CMD ["python", "-c", \
    "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['TURNKEEPER_MONITORING__PORT'])); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["turnkeeper"]
CMD ["run"]
