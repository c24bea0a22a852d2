from cardenvs.engine.bits import *
