"""The list of commands in `touchline --help`, grouped by what the user is doing."""

from typing import Any

from typer.core import TyperGroup

SECTIONS = {
    "Try it out": ["demo", "download"],
    "Load and rate": ["run", "ingest", "fit", "import", "status"],
    "Read the ratings": ["top", "player", "explain", "report", "sql", "export"],
    "Review": ["match", "team"],
    "Scout and forecast": ["search", "compare", "similar", "bargains", "transfer", "predict"],
    "Test the ratings": ["validate", "team-impact"],
    "Choose what is rated": ["accept", "remove", "rebuild", "link", "pool"],
    "Change the models": ["model", "tune", "pin", "unpin"],
    "Other systems": ["pressure", "passes", "hockey", "basketball"],
    "Look after the database": ["db"],
}
_LONGEST_SUMMARY = 200  # in letters, so that each is whole, and wraps


class GroupedCommands(TyperGroup):
    """Typer's own panels need its Rich output, which would double the time of --help."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Write each section's commands, with their summaries in one column."""
        width = max(map(len, self.commands))
        for title, names in SECTIONS.items():
            summaries = [self.commands[name].get_short_help_str(_LONGEST_SUMMARY) for name in names]
            with formatter.section(title):
                formatter.write_dl(
                    list(zip([n.ljust(width) for n in names], summaries, strict=True))
                )
