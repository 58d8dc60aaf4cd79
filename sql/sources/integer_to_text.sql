-- A column that looked like integers in its first rows has other cells further down, so it becomes text.
alter table {{ table }} alter {{ identifier(column) }} type varchar using {{ stored_text(column, stored_as, "") }}
