"""Nobody gets access to Touchline's objects merely because the server hands it out by default."""

import logging
from collections.abc import Collection

import sqlalchemy as sa

log = logging.getLogger(__name__)

_OWN_OBJECTS = """
    select oid, 'table ' || cast(cast(oid as regclass) as text) as name, relacl as acl,
        case relkind when 'S' then 'S' else 'r' end as kind, relnamespace as schema
    from pg_class
    where pg_get_userbyid(relowner) = current_user
    union all
    select oid, 'schema ' || quote_ident(nspname), nspacl, 'n', 0
    from pg_namespace
    where pg_get_userbyid(nspowner) = current_user
"""
# Only to roles that a default privilege names for that kind of object, in that schema or in all.
_DEFAULT_GRANTS = sa.text(f"""
    select distinct
        own.name,
        case given.grantee when 0 then 'public' else quote_ident(pg_get_userbyid(given.grantee)) end
    from ({_OWN_OBJECTS}) as own
    cross join aclexplode(own.acl) as given
    join pg_default_acl as defaults
        on pg_get_userbyid(defaclrole) = current_user
        and cast(defaclobjtype as text) = own.kind
        and defaclnamespace in (0, own.schema)
    join aclexplode(defaclacl) as by_default on by_default.grantee = given.grantee
    where given.grantee <> defaclrole and own.oid = any(cast(:objects as oid[]))
""")


def own_objects(connection: sa.Connection) -> set[int]:
    """The oids of the relations and schemas that this login owns."""
    return set(connection.scalars(sa.text(f"select oid from ({_OWN_OBJECTS}) as own")))


def revoke_default_grants(connection: sa.Connection, objects: Collection[int]) -> None:
    """Take back what the server's default privileges gave away on these oids."""
    grants = connection.execute(_DEFAULT_GRANTS, {"objects": list(objects)}).all()
    if not grants:
        return
    statements = "; ".join(f"revoke all on {name} from {role} cascade" for name, role in grants)
    connection.exec_driver_sql(statements, execution_options={"no_parameters": True})
    log.warning(
        "This server's default privileges gave %s access to Touchline's data, and it has been "
        "taken back. Grant it yourself if it is wanted.",
        ", ".join(sorted({role for _, role in grants})),
    )
