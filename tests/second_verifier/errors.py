"""Why a proof is refused."""


class Refusal(Exception):
    """The input is no valid proof of the statement. The message names the cause."""


class Malformed(Refusal):
    """The bytes or the text break a format's rules, whatever the statement is."""


class Mismatch(Refusal):
    """The proof is well formed, but says itself that it is for another root, scope or terms."""


class Invalid(Refusal):
    """The proof is well formed and claims this statement, but one of its equations fails."""
