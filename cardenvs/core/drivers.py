from cardenvs.engine.drivers import *
