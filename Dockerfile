FROM python:3.12-slim

# LightGBM's wheel needs OpenMP from the system.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -r /var/lib/apt/lists

COPY . /tmp/touchline
RUN pip install --no-cache-dir --constraint /tmp/touchline/constraints.txt '/tmp/touchline[parquet]' \
    && install /tmp/touchline/deploy/every-night /usr/local/bin/ \
    && rm -r /tmp/touchline \
    && useradd --create-home --uid 1000 touchline

USER touchline
WORKDIR /home/touchline
CMD ["every-night", "/feeds"]
