"""What the players of both sides have in common."""

from hueandcry.model import Answer, Decision, Policy, View

from ..facts import Table


class Player(Policy):
    """Answers each kind of decision by the method of that name, as in `scan(table, decision)`."""

    def decide(self, view: View, decision: Decision) -> Answer:
        table = Table(view)
        self.observe(table)
        answer: Answer = getattr(self, decision.kind.replace(" ", "_"))(table, decision)
        return answer

    def observe(self, table: Table) -> None:
        """Take in the table, before each decision."""
