-- With an empty same_as, so that as CSV this is the draft of an alias file.
select kind, alias, team, '' as same_as, candidates, source, occurrences
from unmatched
where cast(:sources as text[]) is null or source = any(:sources)
order by candidates is null, source, alias, team
