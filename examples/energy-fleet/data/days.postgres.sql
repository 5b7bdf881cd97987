-- The last 365 days, in PostgreSQL. `serial` counts from 1970, so a day's figures never change.
CREATE VIEW days AS
SELECT ago, CURRENT_DATE - ago AS day, CURRENT_DATE - DATE '1970-01-01' - ago AS serial
FROM generate_series(0, 364) AS ago;
