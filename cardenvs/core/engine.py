from cardenvs.engine.loading import *
