"""A folder for each game, with its `Kit`."""

from cardagents.agent.kit import register
from cardagents.games import dalmuti, durak, leduc, maumau, president, schafkopf, shithead

register(dalmuti.KIT)
register(durak.KIT)
register(leduc.KIT)
register(maumau.KIT)
register(president.KIT)
register(schafkopf.KIT)
register(shithead.KIT)
