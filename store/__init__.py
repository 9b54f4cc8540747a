"""Tables, migrations, queries and the batching writer."""
