# Copy .env.example to .env and fill it in. There is no default password.
services:
  db:
    image: postgres:17
    command: postgres -c shared_buffers=256MB -c max_wal_size=2GB -c random_page_cost=1.1 -c jit=off
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      TOUCHLINE_PASSWORD: ${TOUCHLINE_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
      - ./deploy/create-owner.sql:/docker-entrypoint-initdb.d/create-owner.sql:ro
    ports:
      - 127.0.0.1:${TOUCHLINE_PORT:-5432}:5432
    shm_size: 512mb
    healthcheck:
      # Over TCP, which stays closed while the image sets the database up.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 5s
      retries: 30
    restart: unless-stopped

  nightly:
    build: .
    environment:
      TOUCHLINE_DATABASE_URL: postgresql://touchline@db/touchline
      PGPASSWORD: ${TOUCHLINE_PASSWORD:?set it in .env}
      TOUCHLINE_RUN_AT: ${TOUCHLINE_RUN_AT:-04:00}
      TOUCHLINE_MAX_AGE: ${TOUCHLINE_MAX_AGE:-8d}
    volumes:
      - ${TOUCHLINE_FEEDS:-./feeds}:/feeds:ro
      - home:/home/touchline
    depends_on:
      db:
        condition: service_healthy
    healthcheck:
      test: [CMD, touchline, status, --check, --max-age, "${TOUCHLINE_MAX_AGE:-8d}"]
      interval: 15m
      start_period: 1h
    init: true
    restart: unless-stopped

  metabase:
    profiles: [bi]
    image: metabase/metabase:${METABASE_VERSION:-latest}
    environment:
      MB_DB_FILE: /metabase-data/metabase.db
    volumes:
      - metabase:/metabase-data
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      - db
    restart: unless-stopped

volumes:
  database:
  home:
  metabase:
