from cardenvs.compiler.records import *
from cardenvs.support.arrays import *
