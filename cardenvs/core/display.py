from cardenvs.cards.faces import *
from cardenvs.engine.display import *
