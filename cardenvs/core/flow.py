from cardenvs.engine.flow import *
