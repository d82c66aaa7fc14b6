"""The words that the page uses throughout. A column that only one table has is explained in that table's notes."""

from collections.abc import Iterable

from vsagents.tasks.rows import TOO_INVALID
from vsagents.tasks.sections import Section
from vsenvs import GAMES

GLOSSARY = {
    "95% interval": "The range in which the true figure probably lies, given how few episodes or questions were used. "
    "Charts draw it as a bar, with an arrowhead where it runs off the scale. A larger run narrows it.",
    "Agent": "Whoever is being scored: a model, a trained network, a person or one of our scripted baselines.",
    "Episode": "One game, played from its start to its end.",
    "Seat": "One player's place in a game, such as player_0.",
    "Return": "The sum of a seat's rewards in an episode, in the game's own points. Tables give its mean.",
    "Oracle": "The strongest player that we have for a game. It sees only what its seat may see. A score can pass its "
    "100 by luck or by better play, and can fall below random play's 0.",
    "Samples": "The number of questions that were asked.",
    "Blind": "What the best fixed rule scores without looking at the game. Only a score above it shows any seeing.",
    "Overall": f"The mean of the scores in those of the {len(GAMES)} benchmark games that were run with their default "
    "options and no talk. It can be compared only with a mean over the same games.",
    "Family": "Whether a game is cooperative, competitive or a mix of the two.",
    "Invalid": "The share of replies with no usable answer in them. An invalid move is played at random, and a score "
    f"with over {TOO_INVALID:.0%} of them is marked with !.",
    "Cut off": "Replies that reached the token limit before they were finished.",
    "Pairs": "The episodes or questions that two runs had in common, on the same seeds.",
    "Difference": "One run's score minus another's on those pairs, which takes out the luck that they shared. If its "
    "interval includes 0, the difference may be chance.",
    "Talk": "The players could send each other a short message with each move. The replay shows the messages.",
}
_NAMESAKES = {"Episodes": "Episode", "Its interval": "95% interval"}


def meaning_of(heading: str) -> str | None:
    return GLOSSARY.get(_NAMESAKES.get(heading, heading))


def words_in(sections: Iterable[Section]) -> dict[str, str]:
    """The entries that these sections need."""
    texts = []
    for section in sections:
        texts += [section.about, section.opening]
        for table in (*section.tables, *section.details):
            texts += [*table.columns, *table.notes, *(str(row[0]) for row in table.rows)]
    used = " ".join(texts).lower()
    return {word: meaning for word, meaning in GLOSSARY.items() if word.lower() in used}
