from cardenvs.cards.places import *
