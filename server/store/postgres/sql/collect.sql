-- The collector's steps. Each ends after 256 rows or a megabyte, and returns whether there may be
-- more. None waits for a lock: what another statement holds is left for the next collection.

CREATE FUNCTION rigcast.is_full_step(count bigint, bytes bigint) RETURNS boolean
LANGUAGE sql IMMUTABLE RETURN count >= 256 OR bytes >= 1048576;

CREATE FUNCTION rigcast.drop_old_history(rig_name bytea) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  old record;
  dropped bigint := 0;
  freed bigint := 0;
BEGIN
  FOR old IN SELECT kind, revision, length(bytes) AS size FROM rigcast.entries
    WHERE rig = rig_name AND kind IN (0, 1)
      AND revision < (SELECT first_kept FROM rigcast.rigs WHERE name = rig_name)
    LIMIT 256 FOR UPDATE SKIP LOCKED
  LOOP
    DELETE FROM rigcast.entries WHERE rig = rig_name AND kind = old.kind AND revision = old.revision;
    dropped := dropped + 1;
    freed := freed + rigcast.room(old.size);
    EXIT WHEN rigcast.is_full_step(dropped, freed);
  END LOOP;
  PERFORM rigcast.count_bytes(-freed);
  IF rigcast.is_full_step(dropped, freed) THEN RETURN true; END IF;

  DELETE FROM rigcast.uses WHERE rig = rig_name AND (until, hash) IN (
    SELECT until, hash FROM rigcast.uses
    WHERE rig = rig_name AND until < (SELECT oldest FROM rigcast.rigs WHERE name = rig_name)
    LIMIT 256 FOR UPDATE SKIP LOCKED);
  GET DIAGNOSTICS dropped = ROW_COUNT;
  RETURN rigcast.is_full_step(dropped, 0);
END $$;

CREATE FUNCTION rigcast.drop_requests(doomed refcursor) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  old record;
  dropped bigint := 0;
  freed bigint := 0;
BEGIN
  WHILE NOT rigcast.is_full_step(dropped, freed) LOOP
    FETCH doomed INTO old;
    EXIT WHEN NOT FOUND;
    DELETE FROM rigcast.requests WHERE rig = old.rig AND id = old.id;
    dropped := dropped + 1;
    freed := freed + rigcast.room(old.size);
  END LOOP;
  PERFORM rigcast.count_bytes(-freed);
  RETURN rigcast.is_full_step(dropped, freed);
END $$;

CREATE FUNCTION rigcast.forget_requests(before_s bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  doomed refcursor;
BEGIN
  OPEN doomed FOR SELECT rig, id, length(result) AS size FROM rigcast.requests
    WHERE made_at < before_s FOR UPDATE SKIP LOCKED;
  RETURN rigcast.drop_requests(doomed);
END $$;

-- All but the last of each, which is that of the deletion.
CREATE FUNCTION rigcast.forget_requests_of_deleted_rigs() RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  doomed refcursor;
BEGIN
  OPEN doomed FOR SELECT rig, id, length(result) AS size
    FROM rigcast.rigs JOIN rigcast.requests ON rig = name
    WHERE NOT live AND event < (SELECT max(event) FROM rigcast.requests WHERE rig = name)
    FOR UPDATE OF requests SKIP LOCKED;
  RETURN rigcast.drop_requests(doomed);
END $$;

CREATE FUNCTION rigcast.is_needed(its_hash bytea) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (SELECT FROM rigcast.uses WHERE hash = its_hash)
      OR EXISTS (SELECT FROM rigcast.assets WHERE base = its_hash);
END $$;

-- Goes from the newest blob down, which meets each patch before its base. Returns the `below` of
-- the next step, or 0. Short of room, only those keep their grace time that were put since a rig
-- was last deleted, and that no rig has used: a load may be about to.
CREATE FUNCTION rigcast.drop_unused_assets(below bigint, put_before_s bigint, short_of_room boolean)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  awaited_from bigint := 0;
  a rigcast.assets;
  seen bigint := 0;
BEGIN
  IF short_of_room THEN
    SELECT coalesce(max(deletion_event), 0) + 1 INTO awaited_from FROM rigcast.rigs;
  END IF;
  FOR a IN SELECT * FROM rigcast.assets WHERE blob < below ORDER BY blob DESC LIMIT 256 LOOP
    seen := seen + 1;
    below := a.blob;
    CONTINUE WHEN rigcast.is_needed(a.hash);
    PERFORM FROM rigcast.assets
      WHERE hash = a.hash AND blob = a.blob AND (put_at < put_before_s OR put_event < awaited_from)
      FOR UPDATE SKIP LOCKED;
    -- Asked again, since only now can nothing come to need it.
    CONTINUE WHEN NOT FOUND OR rigcast.is_needed(a.hash);
    DELETE FROM rigcast.assets WHERE hash = a.hash;
    INSERT INTO rigcast.loose_blobs VALUES (a.blob, a.stored_size, '-infinity');
  END LOOP;
  RETURN CASE WHEN rigcast.is_full_step(seen, 0) THEN below ELSE 0 END;
END $$;

CREATE FUNCTION rigcast.drop_loose_chunks() RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  loose rigcast.loose_blobs;
  size bigint;
  steps bigint := 0;
  dropped bigint := 0;
  freed bigint := 0;
BEGIN
  WHILE NOT rigcast.is_full_step(steps, dropped) LOOP
    SELECT * INTO loose FROM rigcast.loose_blobs WHERE expires_at < now()
      LIMIT 1 FOR UPDATE SKIP LOCKED;
    EXIT WHEN NOT FOUND;
    steps := steps + 1;
    DELETE FROM rigcast.chunks WHERE blob = loose.blob
      AND start = (SELECT max(start) FROM rigcast.chunks WHERE blob = loose.blob)
      RETURNING length(bytes) INTO size;
    IF FOUND THEN
      dropped := dropped + size;
      PERFORM rigcast.abandon_blob(loose.blob);
    ELSE
      DELETE FROM rigcast.loose_blobs WHERE blob = loose.blob;
      freed := freed + rigcast.room(loose.stored_size);
    END IF;
  END LOOP;
  PERFORM rigcast.count_bytes(-freed);
  RETURN rigcast.is_full_step(steps, dropped);
END $$;

-- Drops the leases that have run out, and the names that were claimed for rigs that never came.
CREATE FUNCTION rigcast.drop_dead_claims() RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  names bytea[];
BEGIN
  DELETE FROM rigcast.servers WHERE id IN (
    SELECT id FROM rigcast.servers WHERE expires_at <= now() FOR UPDATE SKIP LOCKED);
  names := ARRAY(SELECT name FROM rigcast.rigs
    WHERE revision = 0 AND NOT EXISTS (SELECT FROM rigcast.servers WHERE id = owner)
    LIMIT 256 FOR UPDATE SKIP LOCKED);
  -- Asked again, since a server that the last statement could not see may have claimed one.
  DELETE FROM rigcast.rigs
    WHERE name = ANY (names) AND NOT EXISTS (SELECT FROM rigcast.servers WHERE id = owner);
  RETURN rigcast.is_full_step(cardinality(names), 0);
END $$;

