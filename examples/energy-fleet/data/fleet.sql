-- SYNTHETIC DATA. Every site, SIM card and reading here is made up by arithmetic.
-- This runs on SQLite and on PostgreSQL, after the `days` script for that database.

CREATE TABLE sites AS
WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 119),
cities (id, city, label) AS (
  VALUES (0, 'Shenzhen', '深圳'), (1, 'Hangzhou', '杭州'), (2, 'Chengdu', '成都'),
    (3, 'Munich', 'Munich'), (4, 'Adelaide', 'Adelaide')
)
SELECT n AS id,
  'ABC' || (100 + n) AS sn,
  label || CASE WHEN cities.id < 3 THEN '储能站 ' ELSE ' storage site ' END || (n / 5 + 1) AS name,
  city,
  CASE n % 3 WHEN 0 THEN 'ES-5' WHEN 1 THEN 'ES-10' ELSE 'ES-15' END AS model,
  5 + n % 3 * 5 AS capacity_kwh,
  CASE n % 4 WHEN 0 THEN '2.3.8' WHEN 3 THEN '2.4.1' ELSE '2.5.0' END AS firmware_version,
  CASE WHEN n % 17 = 5 THEN 'offline' ELSE 'online' END AS status,
  CASE WHEN n % 17 = 5 THEN 'E410' WHEN n % 20 = 3 THEN 'E102' WHEN n % 29 = 7 THEN 'E205' END
    AS current_alarm,
  'installer-code-' || (n * 7919 % 10000) AS installer_code
FROM numbers JOIN cities ON cities.id = n % 5;

CREATE TABLE sim_cards AS
SELECT '8900000000000000' || (1000 + id) AS giccid,
  sn,
  CASE id % 3 WHEN 0 THEN 'china_mobile' WHEN 1 THEN 'china_unicom' ELSE 'roaming' END AS platform,
  CASE WHEN status = 'offline' THEN 'suspended' WHEN id % 31 = 30 THEN 'expired' ELSE 'active' END
    AS status,
  id * 37 % 480 AS used_mb,
  500 AS quota_mb
FROM sites;

CREATE TABLE alarm_types AS
WITH types (id, code, name, severity) AS (
  VALUES (0, 'E102', 'Battery over-temperature', 'critical'),
    (1, 'E205', 'Grid over-voltage', 'major'),
    (2, 'E307', 'Low insulation resistance', 'critical'),
    (3, 'E410', 'Communication lost', 'minor')
)
SELECT * FROM types;

-- A site's current alarm was raised today. All others have cleared.
CREATE VIEW alarms AS
SELECT sn, day, current_alarm AS code, 1 AS active, 0 AS minutes_down
FROM sites, days WHERE ago = 0 AND current_alarm IS NOT NULL
UNION ALL
SELECT sn, day, code, 0, CASE WHEN severity = 'minor' THEN 0 ELSE 5 + (sites.id + serial) % 85 END
FROM sites, days, alarm_types
WHERE (sites.id * 7 + serial * 13 + alarm_types.id * 29) % (47 + alarm_types.id * 6) = 0;

-- Watts, by the hour. The battery's are positive as it charges, and the grid's as it supplies.
CREATE VIEW power_flow AS
WITH RECURSIVE hours (h) AS (SELECT 0 UNION ALL SELECT h + 1 FROM hours WHERE h < 23)
SELECT sn, day, h AS hour, solar_w, load_w,
  (solar_w - load_w) / 2 AS battery_w,
  load_w - solar_w + (solar_w - load_w) / 2 AS grid_w
FROM (
  SELECT sn, day, h,
    CASE WHEN h BETWEEN 6 AND 18 THEN (h - 6) * (18 - h) * (60 + (id + serial * 11) % 70) ELSE 0 END
      AS solar_w,
    400 + (id * 53 + serial * 17 + h * 97) % 500 + CASE WHEN h BETWEEN 18 AND 21 THEN 1200 ELSE 0 END
      AS load_w
  FROM sites, days, hours
) AS readings;
