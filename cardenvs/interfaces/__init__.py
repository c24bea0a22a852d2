"""The games behind the interfaces of other libraries, each written once for all games."""
