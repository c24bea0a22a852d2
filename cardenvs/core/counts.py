from cardenvs.cards.counts import *
