FROM python:3.12-slim

COPY . /tmp/touchline
RUN pip install --no-cache-dir --constraint /tmp/touchline/constraints.txt '/tmp/touchline[parquet]' \
    && install /tmp/touchline/deploy/every-night /usr/local/bin/ \
    && rm -r /tmp/touchline \
    && useradd --create-home --uid 1000 touchline

USER touchline
WORKDIR /home/touchline
CMD ["every-night", "/feeds"]
