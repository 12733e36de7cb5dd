-- Each fleet is a log of events, which every replica applies to its own copy, and a snapshot to begin from.
local term, positions, head, log = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
-- term       the primary's replication id, and when it was first seen
-- positions  by fleet: the position of its last event
-- head       born, the snapshot with its position, the position before the log's first, and the bytes logged since
-- log        "time grantsFrom lease json", oldest first
local command, lease, name = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local LEAST_LOG_BYTES = 65536

local function text(number)
  return string.format('%.0f', number)
end

local clock = redis.call('TIME')
local now = text(clock[1] * 1000 + math.floor(clock[2] / 1000))

-- The replication id changes whenever writes may have been lost: at a failover and at a restart.
local primary = string.match(redis.call('INFO', 'replication'), 'master_replid:(%x+)')
local seen = redis.call('HMGET', term, 'primary', 'since', 'grantsFrom')
if seen[1] ~= primary then
  -- The second lease is for an old primary that goes on renewing for a while.
  seen = {primary, now, text(now + 2 * lease)}
  redis.call('HSET', term, 'primary', seen[1], 'since', seen[2], 'grantsFrom', seen[3])
end

if command == 'list' then
  local reply = redis.call('HGETALL', positions)
  table.insert(reply, 1, seen[3])
  table.insert(reply, 1, now)
  return reply
end

local position = tonumber(redis.call('HGET', positions, name) or 0)
if command == 'append' then
  local entry = table.concat({now, seen[3], ARGV[2], ARGV[6]}, ' ')
  redis.call('HSETNX', head, 'born', clock[1] .. '.' .. clock[2])
  redis.call('RPUSH', log, entry)
  redis.call('HINCRBY', head, 'bytes', #entry)
  position = redis.call('HINCRBY', positions, name, 1)
elseif position == 0 then
  return {}
end

-- A copy that was made from another log, or before writes were lost, has another identity.
local kept = redis.call('HMGET', head, 'born', 'snapshotAt', 'before', 'bytes')
local identity = table.concat({seen[1], seen[2], kept[1]}, ' ')
local snapshotAt, before = tonumber(kept[2] or 0), tonumber(kept[3] or 0)
local isSame, cursor = ARGV[4] == identity, tonumber(ARGV[5])

if command == 'delete' then
  if not isSame or cursor ~= position then
    return {'changed'}
  end
  redis.call('HDEL', positions, name)
  redis.call('UNLINK', head, log)
  return {}
end

local isLong = tonumber(kept[4]) > math.max(LEAST_LOG_BYTES, 2 * redis.call('HSTRLEN', head, 'snapshot'))
if command == 'snapshot' then
  if isSame and isLong and cursor > snapshotAt then
    -- The events since the snapshot before stay, for the replicas that are a little behind.
    redis.call('HSET', head, 'snapshot', ARGV[6], 'snapshotAt', cursor, 'before', snapshotAt, 'bytes', 0)
    redis.call('LTRIM', log, snapshotAt - before, -1)
  end
  return {}
end

local snapshot = ''
if command == 'load' then
  snapshot, cursor = redis.call('HGET', head, 'snapshot') or '', snapshotAt
elseif not isSame or cursor < before then
  cursor = position
end
local reply = {now, seen[3], identity, text(position), isLong and 'long' or '', snapshot}
if cursor < position then
  for _, entry in ipairs(redis.call('LRANGE', log, cursor - position, -1)) do
    reply[#reply + 1] = entry
  end
end
return reply
