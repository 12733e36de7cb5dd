-- The Redis side of RedisStore. Its rules are those of HistoryStore.
-- A group id is only ever a field or a member, never part of a key.
local totals = KEYS[1]     -- hash: bytes, latestBytes, sequence
local heads = KEYS[2]      -- hash: group id -> "latest generation:token"
local departed = KEYS[3]   -- hash: group id -> bytes
local summaries = KEYS[4]  -- hash: "generation:group id" -> bytes
local bodies = KEYS[5]     -- hash: "generation:group id" -> bytes
local groups = KEYS[6]     -- sorted set of group ids, in byte order
local superseded = KEYS[7] -- sorted set of "generation:group id", in the order they are to be dropped
local used = KEYS[8]       -- sorted set of group ids, by the time of their last use
local doomed = KEYS[9]     -- list of "generation:group id": it and those below it are left over from a deleted group

-- A run drops at most so many generations. One that needs more answers AGAIN, having changed nothing that shows.
local steps, AGAIN = 250, { 'again' }

local now, expiredBefore, overhead = ARGV[2], ARGV[3], tonumber(ARGV[4])

local function digits(number) return string.format('%d', number) end
local function field(id, generation) return digits(generation) .. ':' .. id end
local function parts(name)
  local generation, id = string.match(name, '^(%d+):(.*)$')
  return id, tonumber(generation)
end
local function total(name) return tonumber(redis.call('HGET', totals, name) or 0) end
local function add(name, amount) return redis.call('HINCRBY', totals, name, digits(amount)) end

-- The latest generation and its token, or 0 and '' if there is no such group.
local function head(id)
  local generation, token = string.match(redis.call('HGET', heads, id) or '0:', '^(%d+):(.*)$')
  return tonumber(generation), token
end

local function hasExpired(id)
  local lastUse = redis.call('ZSCORE', used, id)
  return lastUse and tonumber(lastUse) < tonumber(expiredBefore)
end

local function exists(id, generation) return redis.call('HEXISTS', summaries, field(id, generation)) == 1 end
local function departedSize(id) return redis.call('HSTRLEN', departed, id) end

local function size(id, generation)
  local name = field(id, generation)
  return overhead + #id + redis.call('HSTRLEN', summaries, name) + redis.call('HSTRLEN', bodies, name)
end

local function drop(id, generation)
  local name, freed = field(id, generation), size(id, generation)
  redis.call('HDEL', summaries, name)
  redis.call('HDEL', bodies, name)
  redis.call('ZREM', superseded, name)
  add('bytes', -freed)
end

-- The group is gone at once. Its generations stay for the sweep, unseen: a new group of that id writes over them.
local function forget(id)
  local generation = head(id)
  if generation == 0 then return end
  local latestBytes, goneBytes = size(id, generation), departedSize(id)
  -- Once a script has removed something, a Redis that is out of memory lets it write.
  redis.call('HDEL', heads, id)
  redis.call('HDEL', departed, id)
  redis.call('ZREM', groups, id)
  redis.call('ZREM', used, id)
  add('latestBytes', -latestBytes - goneBytes)
  add('bytes', -goneBytes)
  drop(id, generation)
  if exists(id, generation - 1) then redis.call('RPUSH', doomed, field(id, generation - 1)) end
end

local function firstExpired() return redis.call('ZRANGEBYSCORE', used, '-inf', '(' .. expiredBefore, 'LIMIT', 0, 1)[1] end

-- Forgets expired groups and drops leftovers. True if it ran out of steps.
local function sweep()
  if not firstExpired() and redis.call('LLEN', doomed) == 0 then return false end
  -- No group has the empty id, so this only asks whether Redis takes writes. Reads must work where it does not.
  if type(redis.pcall('HDEL', heads, '')) == 'table' then return false end
  for _ = 1, steps do
    local expired = firstExpired()
    if expired then
      forget(expired)
    else
      local leftover = redis.call('LPOP', doomed)
      if not leftover then return false end
      local id, generation = parts(leftover)
      if generation > head(id) and exists(id, generation) then
        drop(id, generation)
        redis.call('LPUSH', doomed, field(id, generation - 1))
      end
    end
  end
  return true
end

-- Drops superseded generations until all take no more than so many bytes. True if it ran out of steps.
local function trim(most)
  for _ = 1, steps do
    local oldest = total('bytes') > most and redis.call('ZRANGE', superseded, 0, 0)[1]
    if not oldest then return false end
    drop(parts(oldest))
  end
  return true
end

-- Calls item(1), item(2), … for a group id and a summary, until it gives none or the page is full.
local function page(limit, pageBytes, item)
  local reply, bytes = { 'end' }, 0
  for index = 1, limit + 1 do
    local id, generation = item(index)
    if not id then break end
    if index > limit or bytes >= tonumber(pageBytes) then
      reply[1] = 'more'
      break
    end
    local summary = redis.call('HGET', summaries, field(id, generation))
    bytes = bytes + #summary
    table.insert(reply, id)
    table.insert(reply, summary)
  end
  return reply
end

local sweeping = sweep()
local operations = {}

function operations.find(id, wanted, allowedBytes)
  local latest, token = head(id)
  local generation = wanted == '0' and latest or tonumber(wanted)
  if generation > latest or not exists(id, generation) or hasExpired(id) then return {} end
  local isLatest = generation == latest
  local bytes = size(id, generation) + (isLatest and departedSize(id) or 0)
  if bytes > tonumber(allowedBytes) then return { digits(bytes) } end
  local name = field(id, generation)
  return { digits(bytes), digits(generation), isLatest and token or '', redis.call('HGET', summaries, name),
    redis.call('HGET', bodies, name), isLatest and redis.call('HGET', departed, id) or '' }
end

function operations.token(id)
  local latest, token = head(id)
  return (latest == 0 or hasExpired(id)) and {} or { token }
end

function operations.append(id, expectedToken, generation, token, summary, body, gone, ceiling, budget)
  if hasExpired(id) then forget(id) end
  local latest, latestToken = head(id)
  -- The client sends a command again after a reconnect.
  if latestToken == token then return { 'WRITTEN' } end
  if latestToken ~= expectedToken then return { 'STALE' } end
  local bytes = overhead + #id + #summary + #body + #gone
  local growth = bytes - (latest == 0 and 0 or size(id, latest) + departedSize(id))
  if growth > 0 and total('latestBytes') + growth > tonumber(ceiling) then
    return sweeping and firstExpired() and AGAIN or { 'FULL' }
  end
  local room = budget - bytes + departedSize(id)
  if (sweeping and total('bytes') > room) or trim(room) then return AGAIN end
  if exists(id, generation) then drop(id, generation) end

  add('latestBytes', growth)
  add('bytes', bytes - departedSize(id))
  redis.call('HSET', summaries, field(id, generation), summary)
  redis.call('HSET', bodies, field(id, generation), body)
  redis.call('HSET', departed, id, gone)
  redis.call('HSET', heads, id, generation .. ':' .. token)
  redis.call('ZADD', groups, 0, id)
  redis.call('ZADD', used, now, id)
  if latest > 0 then redis.call('ZADD', superseded, add('sequence', 1), field(id, latest)) end
  trim(tonumber(budget))
  return { 'WRITTEN' }
end

function operations.touch(id)
  if not hasExpired(id) then redis.pcall('ZADD', used, 'XX', now, id) end
  return {}
end

function operations.groups(after, limit, pageBytes)
  if sweeping and firstExpired() then return AGAIN end
  local ids = redis.call('ZRANGEBYLEX', groups, '(' .. after, '+', 'LIMIT', 0, limit + 1)
  return page(tonumber(limit), pageBytes, function(index)
    if ids[index] then return ids[index], (head(ids[index])) end
  end)
end

function operations.generations(id, below, limit, pageBytes)
  local latest = head(id)
  if latest == 0 or hasExpired(id) then return {} end
  local first = math.min(latest + 1, tonumber(below))
  return page(tonumber(limit), pageBytes, function(index)
    if exists(id, first - index) then return id, first - index end
  end)
end

function operations.delete(id)
  forget(id)
  return {}
end

function operations.sweep()
  return sweeping and AGAIN or {}
end

function operations.usage()
  return { digits(redis.call('ZCARD', groups)), digits(total('bytes')) }
end

return operations[ARGV[1]](unpack(ARGV, 5))
