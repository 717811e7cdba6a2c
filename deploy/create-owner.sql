-- For psql, as a superuser, with TOUCHLINE_PASSWORD set. createrole is for `db url --read-only`.
\getenv password TOUCHLINE_PASSWORD
create role touchline login createrole password :'password';
create database touchline owner touchline;
