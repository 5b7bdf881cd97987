description: A fleet of solar and battery sites, with their SIM cards and alarms. The data is synthetic.

sources:
  # Synthetic data, built in memory. For PostgreSQL (see README.md), write instead:
  #   type: postgres
  #   url: ${FLEET_DATABASE_URL}
  fleet:
    type: sqlite
    scripts: [data/days.sqlite.sql, data/fleet.sql]

  feedback:
    type: plane
    url: ${PLANE_URL:-https://api.plane.so}
    workspace: ${PLANE_WORKSPACE}
    project: ${PLANE_PROJECT}
    apiKey: ${PLANE_API_KEY}

tools:
  query_site_info:
    description: One site's model, firmware version, status, SIM card and current alarm.
    source: fleet
    parameters:
      sn: &sn { description: "The site's serial number, such as ABC123" }
    sql: |
      SELECT sites.*, alarm_types.name AS alarm_name, severity AS alarm_severity, giccid
      FROM sites
      LEFT JOIN alarm_types ON alarm_types.code = sites.current_alarm
      LEFT JOIN sim_cards ON sim_cards.sn = sites.sn
      WHERE sites.sn = upper(trim(:sn))
    # The table also has the installer's code, which stays out.
    fields:
      [
        sn,
        name,
        city,
        model,
        capacity_kwh,
        firmware_version,
        status,
        current_alarm,
        alarm_name,
        alarm_severity,
        giccid,
      ]

  search_sites:
    description: Lists sites, or finds them by part of a serial number, name or city.
    source: fleet
    paged: true
    parameters:
      page: &page { type: integer, description: From 1 }
      size: &size { type: integer, description: Rows on a page }
      keyword: { optional: true, max: 100 }
    sql: |
      SELECT sn, name, city, firmware_version, status, current_alarm
      FROM sites
      WHERE :keyword IS NULL OR lower(sn || ' ' || name || ' ' || city) LIKE lower(%:keyword%)
      ORDER BY sn

  query_sim_card:
    description: One SIM card's site, platform, status and data use.
    source: fleet
    parameters:
      giccid: { description: "The card's ICCID, such as 89000000000000001023" }
    sql: SELECT giccid, sn, platform, status, used_mb, quota_mb FROM sim_cards WHERE giccid = :giccid

  search_sim_cards:
    description: Lists SIM cards, by status or platform.
    source: fleet
    paged: true
    parameters:
      page: *page
      size: *size
      status: { optional: true, enum: [active, suspended, expired] }
      platform: { optional: true, enum: [china_mobile, china_unicom, roaming] }
    sql: |
      SELECT giccid, sn, platform, status, used_mb, quota_mb
      FROM sim_cards
      WHERE (:status IS NULL OR status = :status) AND (:platform IS NULL OR platform = :platform)
      ORDER BY giccid

  query_power_flow:
    description: >-
      A site's solar, load, battery (+ charging) and grid (+ importing) power in watts, for each
      hour of a day in the last year.
    source: fleet
    parameters:
      sn: *sn
      date: { type: date }
    sql: |
      SELECT hour, solar_w, load_w, battery_w, grid_w
      FROM power_flow
      WHERE sn = upper(trim(:sn)) AND day = :date
      ORDER BY hour

  query_alarm_statistics:
    description: How many alarms of each type the fleet raised on a day, and how many are still active.
    source: fleet
    parameters:
      date: { type: date, default: today }
    sql: |
      SELECT day AS date, alarms.code, name, severity, count(*) AS raised, sum(active) AS active
      FROM alarms JOIN alarm_types ON alarm_types.code = alarms.code
      WHERE day = :date
      GROUP BY day, alarms.code, name, severity
      ORDER BY raised DESC, alarms.code

  query_shutdown_statistics:
    description: How many sites shut down on a day, and for how long, by cause.
    source: fleet
    parameters:
      date: { type: date }
    sql: |
      SELECT alarms.code, name AS cause, count(*) AS shutdowns, sum(minutes_down) AS minutes_down
      FROM alarms JOIN alarm_types ON alarm_types.code = alarms.code
      WHERE day = :date AND minutes_down > 0
      GROUP BY alarms.code, name
      ORDER BY shutdowns DESC, alarms.code

  create_feedback:
    description: Files a bug, request or question in the team's Plane intake.
    source: feedback
    writes: true
    parameters:
      title: { min: 1, max: 240 }
      type: { enum: [bug, feature, improvement, question] }
      priority: { enum: [urgent, high, medium, low, none] }
      description: { description: Plain text }
    intake: create
    # Plane's intake has no field for a type, so the title carries it.
    item:
      title: '[:type] :title'
      description: :description
      priority: :priority

  query_feedback_history:
    description: The feedback in the team's Plane intake, newest first, with its status.
    source: feedback
    intake: list
