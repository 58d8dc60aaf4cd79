-- No rows, in place of `blocks`: a search declares none, and its traits have checks of their own.
select '' as block_column, '' as block, 0 as voters, 0 as split_voters
where false
