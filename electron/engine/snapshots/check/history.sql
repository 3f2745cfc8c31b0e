-- Each version beside the one before it. An open version ends at infinity.
CREATE TABLE versions AS
WITH ended AS (
  SELECT stored.* REPLACE (CASE WHEN ended IS NULL OR ended = markers.current THEN 'infinity' ELSE ended END AS ended),
    stored.ended IS NULL AND markers.current IS NOT NULL AS lacks_marker,
    coalesce(list_contains(markers.former, stored.ended), false) AS is_stranded
  FROM stored, markers
)
SELECT *,
  isinf(ended) AS is_open,
  coalesce(ended = started, false) AS is_empty,
  coalesce(ended < started, false) AS is_inverted,
  CASE WHEN lag(ended) OVER in_order = started THEN lag(place) OVER in_order END AS follows,
  coalesce(lag(is_deletion) OVER in_order, false) AS after_deletion,
  is_deletion AND coalesce(
    lag(is_deletion AND ended > started) OVER in_order AND lag(started) OVER in_order < started, false
  ) AS repeats_deletion,
  -- When the versions before it ended, if that was after its own start.
  CASE WHEN ended > started THEN nullif(
    greatest(started, max(ended) OVER (in_order ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)), started
  ) END AS overlaps_until
FROM ended
WINDOW in_order AS (PARTITION BY key ORDER BY started, ended, is_deletion DESC, place);

CREATE TABLE repeated_ids AS
SELECT id, count(DISTINCT key) > 1 AS is_shared FROM versions
WHERE id IN (SELECT id FROM versions GROUP BY id HAVING count(*) > 1)
GROUP BY id;

-- Every version of the keys whose history is not one clean line.
CREATE TABLE suspects AS
WITH troubled AS (
  FROM versions LEFT JOIN repeated_ids USING (id)
  WHERE key IN (
    SELECT key FROM versions
    WHERE has_null_key OR started IS NULL OR is_empty OR is_inverted OR is_stranded OR repeats_deletion
      OR overlaps_until IS NOT NULL OR id IN (SELECT id FROM repeated_ids)
      OR started > (SELECT latest FROM export_time)
  )
)
SELECT * EXCLUDE (is_shared),
  coalesce(is_shared, false) AS shares_id,
  id IS NOT NULL AND count(*) OVER (PARTITION BY key, id) > 1 AS repeats_id,
  coalesce(started > (SELECT latest FROM export_time), false) AS is_future,
  is_open AND count(*) FILTER (is_open) OVER (PARTITION BY key) > 1 AS is_open_twice,
  -- Versions that ended together were open together.
  coalesce(ended > started AND count(*) FILTER (ended > started) OVER twins > 1, false) AS has_twin,
  count(DISTINCT content) OVER twins = 1 AS twins_are_copies,
  epoch(max(started) OVER twins) - epoch(min(started) OVER twins) AS twins_apart_s,
  (key, ended) IN (SELECT (key, started) FROM troubled WHERE NOT is_deletion AND ended IS DISTINCT FROM started AND started IS NOT NULL)
    AS was_replaced,
  CASE WHEN is_inverted THEN epoch(started) - epoch(ended)
    WHEN isfinite(overlaps_until) THEN epoch(overlaps_until) - epoch(started) END AS off_by_s
FROM troubled
WINDOW twins AS (PARTITION BY key, ended);

-- What became of the keys that were open at each instant at which a version ended.
CREATE TABLE instants AS
WITH spans AS (
  SELECT key, started, min(ended) AS ended FROM versions
  WHERE NOT is_deletion AND NOT has_null_key AND NOT is_stranded AND ended > started
  GROUP BY ALL
), steps AS (
  SELECT started AS instant, 1 AS opened, 0 AS closed, 0 AS replaced FROM spans
  UNION ALL
  SELECT span.ended, 0, 1, (next.key IS NOT NULL)::INT
  FROM spans span LEFT JOIN spans next ON next.key = span.key AND next.started = span.ended
  WHERE isfinite(span.ended)
), sums AS (
  SELECT instant, sum(opened) AS opened, sum(closed) AS closed, sum(replaced) AS replaced FROM steps GROUP BY instant
)
SELECT instant, closed, replaced, closed - replaced AS deleted,
  sum(opened - closed) OVER (ORDER BY instant ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS were_open
FROM sums
QUALIFY closed * 2 >= were_open;

-- A key's part in a finding. `detail` completes the symptom's sentence; `place` is the row to mark.
CREATE TABLE evidence (finding VARCHAR, symptom VARCHAR, detail VARCHAR, key VARCHAR, place BIGINT)
