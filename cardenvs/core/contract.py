from cardenvs.engine.contract import *
from cardenvs.engine.scene import *
from cardenvs.engine.setup import *
from cardenvs.engine.spec import *
