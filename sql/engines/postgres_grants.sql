-- One row per right on a view: the statement that grants it again.
select
    'GRANT ' || rights.privilege_type || {{ literal(" ON " ~ relation ~ " TO ") }}
    || case when rights.grantee = 0 then 'PUBLIC' else quote_ident(pg_get_userbyid(rights.grantee)) end
    || case when rights.is_grantable then ' WITH GRANT OPTION' else '' end as statement
from pg_class
cross join aclexplode(pg_class.relacl) as rights
where pg_class.oid = to_regclass({{ literal(relation) }})
