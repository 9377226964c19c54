CREATE FUNCTION rigcast.abandon_blob(its_blob bigint) RETURNS void LANGUAGE sql
BEGIN ATOMIC
  UPDATE rigcast.loose_blobs SET expires_at = '-infinity' WHERE blob = its_blob;
END;

-- Gives the chunks their hash. Whichever of two copies is left over goes to the collector.
CREATE FUNCTION rigcast.name_blob(a rigcast.assets, replaces boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  other rigcast.assets;
BEGIN
  a.checksum := rigcast.checksum(a);
  -- A standby that was promoted meanwhile may lack some of them.
  IF (SELECT sum(length(bytes)) FROM rigcast.chunks WHERE blob = a.blob) <> a.stored_size THEN
    RAISE 'an upload has lapsed' USING ERRCODE = 'RC005';
  END IF;
  INSERT INTO rigcast.assets VALUES (a.*)
    ON CONFLICT (hash) DO UPDATE SET put_at = a.put_at, put_event = a.put_event
    RETURNING * INTO other;
  IF other.blob <> a.blob THEN
    IF NOT replaces THEN
      PERFORM rigcast.abandon_blob(a.blob);
      RETURN;
    END IF;
    -- The size in a damaged row may be any number.
    INSERT INTO rigcast.loose_blobs
      VALUES (other.blob, least(greatest(other.stored_size, 0), a.size), '-infinity');
    UPDATE rigcast.assets SET blob = a.blob, size = a.size, stored_size = a.stored_size,
      base = a.base, patch_hash = a.patch_hash, generation = a.generation, checksum = a.checksum
      WHERE hash = a.hash;
  END IF;
  DELETE FROM rigcast.loose_blobs WHERE blob = a.blob;
END $$;

-- Stores the next chunk of an asset; `upload` is 0 for the first. Returns the `upload` for the
-- next, or 0 once the asset is stored, or null if it cannot be since its base is not.
CREATE FUNCTION rigcast.put_chunk(
  upload bigint, its_start bigint, its_bytes bytea, replaces boolean, now_s bigint,
  its_hash bytea, its_size bigint, its_stored_size bigint, its_base bytea, its_patch_hash bytea,
  its_generation bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  deadline timestamptz := now() + interval '1 minute';
BEGIN
  -- Asked each time, since another server may be putting the same bytes, or collecting.
  IF NOT replaces THEN
    UPDATE rigcast.assets SET put_at = now_s, put_event = nextval('rigcast.events')
      WHERE hash = its_hash;
    IF FOUND THEN
      PERFORM rigcast.abandon_blob(upload);
      RETURN 0;
    END IF;
  END IF;
  IF its_base <> '' THEN
    PERFORM FROM rigcast.assets WHERE hash = its_base AND generation < its_generation FOR KEY SHARE;
    IF NOT FOUND THEN
      PERFORM rigcast.abandon_blob(upload);
      RETURN NULL;
    END IF;
  END IF;

  IF upload = 0 THEN
    -- All its room is taken at once, and in turn, so that several large uploads cannot each fit.
    PERFORM FROM rigcast.limits FOR NO KEY UPDATE;
    PERFORM rigcast.take_room(rigcast.room(its_stored_size), true);
    INSERT INTO rigcast.loose_blobs (stored_size, expires_at) VALUES (its_stored_size, deadline)
      RETURNING blob INTO upload;
  ELSE
    UPDATE rigcast.loose_blobs SET expires_at = deadline
      WHERE blob = upload AND expires_at > '-infinity';
    IF NOT FOUND THEN RAISE 'an upload has lapsed' USING ERRCODE = 'RC005'; END IF;
  END IF;
  INSERT INTO rigcast.chunks VALUES (upload, its_start, its_bytes);
  IF its_start + length(its_bytes) < its_stored_size THEN RETURN upload; END IF;

  PERFORM rigcast.name_blob(
    ROW(its_hash, upload, now_s, nextval('rigcast.events'), its_size, its_stored_size,
        nullif(its_base, ''), its_patch_hash, its_generation, '')::rigcast.assets, replaces);
  RETURN 0;
END $$;

