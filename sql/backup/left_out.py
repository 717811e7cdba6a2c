"""What other people keep in the database that we may not read, or could not restore.

pg_dump fails whole on one such thing, so it is told beforehand to leave them out.
"""

from dataclasses import dataclass, field

import sqlalchemy as sa

_USER_SCHEMA = "nspname !~ '^pg_' and nspname <> 'information_schema'"
_CLOSED_SCHEMAS = sa.text(f"""
    select quote_ident(nspname) from pg_namespace
    where {_USER_SCHEMA} and not has_schema_privilege(oid, 'usage')
    order by 1
""")
# An extension that is not trusted takes a superuser to create.
_EXTENSIONS = sa.text("""
    select quote_ident(extname), coalesce(bool_or(trusted), false) as is_trusted
    from pg_extension
    left join pg_available_extension_versions on name = extname
    group by extname
    order by extname
""")
# Tables that we may not read whole, their parts, and the views built on them or on such extensions.
_RELATIONS = sa.text(f"""
    with recursive needs (dependant, needed) as (
        select ev_class, refobjid from pg_depend join pg_rewrite on pg_rewrite.oid = objid
        where classid = cast('pg_rewrite' as regclass)
        union
        select objid, refobjid from pg_depend
        where classid = cast('pg_class' as regclass) and refclassid = classid or deptype = 'e'
    ),

    missing (oid) as (
        select pg_class.oid from pg_class join pg_namespace on pg_namespace.oid = relnamespace
        where {_USER_SCHEMA} and (
            not has_schema_privilege(relnamespace, 'usage')
            or relkind in ('r', 'p') and (
                not has_table_privilege(pg_class.oid, 'select') or row_security_active(pg_class.oid)
            )
        )
        union
        select oid from pg_extension where quote_ident(extname) = any(:untrusted)
        union
        select dependant from needs join missing on missing.oid = needed
    )

    select format('%I.%I', nspname, relname) as name, relkind
    from missing
    join pg_class using (oid)
    join pg_namespace on pg_namespace.oid = relnamespace
    where relkind in ('r', 'p', 'v', 'm', 'f', 'S') and nspname <> 'store'
        and has_schema_privilege(relnamespace, 'usage')
        and pg_class.oid not in (select objid from pg_depend where deptype = 'e')
    order by name
""")
_CLOSED_SEQUENCES = sa.text(f"""
    select format('%I.%I', nspname, relname)
    from pg_sequence
    join pg_class on pg_class.oid = seqrelid
    join pg_namespace on pg_namespace.oid = relnamespace
    where {_USER_SCHEMA} and has_schema_privilege(relnamespace, 'usage')
        and not has_sequence_privilege(seqrelid, 'select')
    order by 1
""")
_LARGE_OBJECTS = sa.text("""
    select count(*), string_agg(distinct pg_get_userbyid(lomowner), ', ') filter (
        where not pg_has_role(lomowner, 'usage') and not exists (
            select from aclexplode(lomacl)
            where privilege_type = 'SELECT'
                and case grantee when 0 then true else pg_has_role(grantee, 'usage') end
        )
    )
    from pg_largeobject_metadata
""")
_KINDS = {"v": "view", "m": "materialized view", "S": "sequence"}


@dataclass
class LeftOut:
    """What a backup will not hold."""

    options: list[str] = field(default_factory=list)  # for pg_dump
    names: list[str] = field(default_factory=list)  # for the user, each with its reason

    def add(self, option: str | None, name: str) -> None:
        """Note one such thing, with the `option` that tells pg_dump so, if it needs telling."""
        self.options += [option] if option else []
        self.names.append(name)


def find_left_out(connection: sa.Connection) -> LeftOut:
    """Look in the same snapshot that pg_dump is to be given, so that nothing slips in between."""
    left_out = LeftOut()
    for schema in connection.scalars(_CLOSED_SCHEMAS):
        left_out.add(
            f"--exclude-schema={schema}", f"schema {schema}, which is closed to this login"
        )

    is_trusted: dict[str, bool] = dict(connection.execute(_EXTENSIONS).all())
    left_out.options += [f"--extension={name}" for name in is_trusted if is_trusted[name]]
    untrusted = [name for name in is_trusted if not is_trusted[name]]
    for name in untrusted:
        left_out.add(None, f"extension {name}, which only an administrator can create")

    relations: dict[str, str] = dict(connection.execute(_RELATIONS, {"untrusted": untrusted}).all())
    for name, kind in relations.items():
        reason = "this login may not read all of it, or it needs something that is left out"
        left_out.add(f"--exclude-table={name}", f"{_KINDS.get(kind, 'table')} {name}: {reason}")
    for name in connection.scalars(_CLOSED_SEQUENCES):
        if name not in relations:
            about = f"the next value of sequence {name}, which this login may not read"
            left_out.add(f"--exclude-table-data={name}", about)

    count, closed_owners = connection.execute(_LARGE_OBJECTS).one()
    if closed_owners:  # pg_dump takes all of them or none
        about = (
            f"all large objects ({count}), since this login may not read those of {closed_owners}"
        )
        left_out.add("--no-blobs", about)
    return left_out
