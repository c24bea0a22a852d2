from cardenvs.support.threads import *
