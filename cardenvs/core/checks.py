from cardenvs.support.checks import *
