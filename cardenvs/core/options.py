from cardenvs.engine.options import *
