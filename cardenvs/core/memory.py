from cardenvs.support.memory import *
