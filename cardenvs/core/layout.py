from cardenvs.cards.marks import *
from cardenvs.cards.seats import *
from cardenvs.engine.layout import *
