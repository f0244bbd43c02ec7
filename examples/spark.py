"""Redacts and checks a table with PySpark. The guard is pickled to each worker, without any secret value."""

from hardrail import Guard
from pyspark.sql import SparkSession
from pyspark.sql.functions import udf

builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
spark = builder.config("spark.driver.host", "127.0.0.1").getOrCreate()

guard = Guard()
redact = udf(lambda text: None if text is None else guard.redact(text), "string")
broken_rules = udf(lambda text: [found.rule for found in guard.check(text or "").violations], "array<string>")

rows = [(1, "Your refund is on its way, ann@acme.example."), (2, "Take 500 mg twice a day."), (3, None)]
replies = spark.createDataFrame(rows, "id int, text string")
replies.select("id", redact("text").alias("text"), broken_rules("text").alias("rules")).show(truncate=False)
spark.stop()
