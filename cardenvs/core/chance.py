from cardenvs.engine.chance import *
