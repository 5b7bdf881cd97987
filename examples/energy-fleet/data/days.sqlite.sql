-- The last 365 days, in SQLite. `serial` counts from 1970, so a day's figures never change.
CREATE VIEW days AS
WITH RECURSIVE counted (ago) AS (SELECT 0 UNION ALL SELECT ago + 1 FROM counted WHERE ago < 364)
SELECT ago,
  date('now', 'localtime', -ago || ' days') AS day,
  unixepoch('now', 'localtime') / 86400 - ago AS serial
FROM counted;
