-- Null if it is missing or damaged.
CREATE FUNCTION rigcast.read_entry(rig_name bytea, its_kind bigint, its_revision bigint)
RETURNS bytea LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT bytes FROM rigcast.entries
          WHERE rig = rig_name AND kind = its_kind AND revision = its_revision
            AND checksum = rigcast.checksum(rig_name, its_kind, its_revision, bytes));
END $$;

-- These three return the bytes by which the store grew.
CREATE FUNCTION rigcast.write_entry(rig_name bytea, its_kind bigint, its_revision bigint,
                                    its_cost bigint, its_bytes bytea)
RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO rigcast.entries VALUES (rig_name, its_kind, its_revision, its_cost,
    rigcast.checksum(rig_name, its_kind, its_revision, its_bytes), its_bytes);
  RETURN rigcast.room(length(its_bytes));
END $$;

CREATE FUNCTION rigcast.write_request(rig_name bytea, its_id bytea, now_s bigint, its_result bytea)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  freed bigint;
BEGIN
  DELETE FROM rigcast.requests WHERE rig = rig_name AND id = its_id
    RETURNING rigcast.room(length(result)) INTO freed;
  INSERT INTO rigcast.requests VALUES (rig_name, its_id, now_s,
    rigcast.checksum(rig_name || its_id, length(its_id), now_s, its_result), its_result);
  RETURN rigcast.room(length(its_result)) - coalesce(freed, 0);
END $$;

CREATE FUNCTION rigcast.give_up(rig_name bytea, records bigint[], snapshots bigint[], hashes bytea[])
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  freed bigint;
BEGIN
  DELETE FROM rigcast.uses WHERE rig = rig_name AND hash = ANY (hashes);
  WITH lost AS (
    DELETE FROM rigcast.entries WHERE rig = rig_name
      AND (kind = 0 AND revision = ANY (records) OR kind = 1 AND revision = ANY (snapshots))
    RETURNING rigcast.room(length(bytes)) AS size)
  SELECT coalesce(sum(size), 0) INTO freed FROM lost;
  RETURN (SELECT coalesce(sum(rigcast.write_entry(rig_name, 0, lost, 0, '')), 0)
          FROM unnest(records) AS lost) - freed;
END $$;

-- The row's lock keeps the collector off the asset until the use is committed.
CREATE FUNCTION rigcast.use_asset(rig_name bytea, its_until bigint, its_hash bytea) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE rigcast.assets SET put_event = 0 WHERE hash = its_hash;
  IF NOT FOUND THEN
    RAISE 'an asset is not stored' USING ERRCODE = 'RC003', DETAIL = encode(its_hash, 'escape');
  END IF;
  INSERT INTO rigcast.uses VALUES (rig_name, its_until, its_hash);
END $$;

-- Makes `hashes` the assets that the rig needs from its revision on. Returns the stored bytes of
-- those that it no longer needs.
CREATE FUNCTION rigcast.hold_assets(r rigcast.rigs, hashes bytea[]) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
  held bytea[] := ARRAY(SELECT hash FROM rigcast.uses
                        WHERE rig = r.name AND until = rigcast.still_needed());
  released bytea[] := ARRAY(SELECT unnest(held) EXCEPT SELECT unnest(hashes));
  added bytea;
BEGIN
  FOR added IN SELECT unnest(hashes) EXCEPT SELECT unnest(held) ORDER BY 1 LOOP
    PERFORM rigcast.use_asset(r.name, rigcast.still_needed(), added);
  END LOOP;
  UPDATE rigcast.uses SET until = r.revision
    WHERE rig = r.name AND until = rigcast.still_needed() AND hash = ANY (released);
  RETURN (SELECT coalesce(sum(stored_size), 0) FROM rigcast.assets a
          WHERE hash = ANY (released) AND checksum = rigcast.checksum(a));
END $$;

CREATE FUNCTION rigcast.trim_history(r rigcast.rigs, keep_from bigint) RETURNS rigcast.rigs
LANGUAGE plpgsql AS $$
DECLARE
  most bigint := (SELECT coalesce(nullif(max_history_bytes, 0), max_bytes / 16) FROM rigcast.limits);
  was_oldest bigint := r.oldest;
  newest bigint;
BEGIN
  WHILE r.oldest < r.revision AND (r.oldest < keep_from OR r.history_bytes > most) LOOP
    -- A cost has no checksum. One that is damaged only leaves more history.
    r.history_bytes := r.history_bytes - least(r.history_bytes, greatest(0,
      (SELECT cost FROM rigcast.entries WHERE rig = r.name AND kind = 0 AND revision = r.oldest)));
    r.oldest := r.oldest + 1;
  END LOOP;
  IF r.oldest = was_oldest THEN RETURN r; END IF;
  SELECT max(revision) INTO newest FROM rigcast.entries
    WHERE rig = r.name AND kind = 1 AND revision > r.first_kept AND revision <= r.oldest;
  -- The records before a damaged snapshot are what stands in for it.
  IF newest IS NOT NULL AND rigcast.read_entry(r.name, 1, newest) IS NOT NULL THEN
    r.first_kept := newest;
  END IF;
  RETURN r;
END $$;

-- See Change. Returns the rig's new row, or nothing if the claim is no longer the caller's.
CREATE FUNCTION rigcast.append(
  rig_name bytea, me bigint, held bigint, expected bigint, now_s bigint,
  its_record bytea, its_snapshot bytea, hashes bytea[], its_summary bytea,
  request_id bytea, its_result bytea, keep_from bigint, deletes boolean,
  lost_records bigint[], lost_snapshots bigint[], lost_assets bytea[])
RETURNS SETOF rigcast.rigs LANGUAGE plpgsql AS $$
DECLARE
  r rigcast.rigs;
  added bigint := 0;
  its_cost bigint := length(its_record) + coalesce(length(its_snapshot), 0);
BEGIN
  SELECT * INTO r FROM rigcast.rigs WHERE name = rig_name AND owner = me AND epoch = held
    FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN; END IF;
  IF r.revision <> expected THEN
    RAISE 'the rig is at another revision' USING ERRCODE = 'RC004', DETAIL = r.revision;
  END IF;
  r.revision := r.revision + 1;
  IF request_id <> '' THEN
    added := rigcast.write_request(rig_name, request_id, now_s, its_result);
  END IF;

  IF deletes THEN
    PERFORM rigcast.hold_assets(r, '{}');
    r.oldest := r.revision + 1;
    r.first_kept := r.oldest;
    r.history_bytes := 0;
    r.deletion_event := nextval('rigcast.events');
    -- A deletion is never refused for want of room, since it is how room is made.
    PERFORM rigcast.count_bytes(added);
  ELSE
    IF NOT r.live THEN PERFORM rigcast.require_places(1); END IF;
    IF cardinality(lost_records) + cardinality(lost_snapshots) + cardinality(lost_assets) > 0 THEN
      added := added + rigcast.give_up(rig_name, lost_records, lost_snapshots, lost_assets);
    END IF;
    IF hashes IS NOT NULL THEN its_cost := its_cost + rigcast.hold_assets(r, hashes); END IF;
    IF its_snapshot IS NOT NULL THEN
      added := added + rigcast.write_entry(rig_name, 1, r.revision, 0, its_snapshot);
    END IF;
    added := added + rigcast.write_entry(rig_name, 0, r.revision, its_cost, its_record);
    r.history_bytes := r.history_bytes + its_cost;
    r := rigcast.trim_history(r, keep_from);
    PERFORM rigcast.take_room(added, false);
  END IF;

  RETURN QUERY UPDATE rigcast.rigs SET
    revision = r.revision, live = NOT deletes, oldest = r.oldest, first_kept = r.first_kept,
    history_bytes = r.history_bytes, summary = its_summary, deletion_event = r.deletion_event,
    needs_snapshot = needs_snapshot AND its_snapshot IS NULL AND NOT deletes
    WHERE name = rig_name RETURNING *;
END $$;

