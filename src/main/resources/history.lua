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

local now, expiredBefore, overhead = ARGV[2], ARGV[3], tonumber(ARGV[4])

local function digits(number) return string.format('%d', number) end
local function field(id, generation) return digits(generation) .. ':' .. id end
local function total(name) return tonumber(redis.call('HGET', totals, name) or 0) end
local function add(name, amount) return redis.call('HINCRBY', totals, name, digits(amount)) end

-- The latest generation and its token, or 0 and '' if there is no such group.
local function head(id)
  local generation, token = string.match(redis.call('HGET', heads, id) or '0:', '^(%d+):(.*)$')
  return tonumber(generation), token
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

local operations = {}

function operations.find(id, wanted, allowedBytes)
  local latest, token = head(id)
  local generation = wanted == '0' and latest or tonumber(wanted)
  if generation > latest or not exists(id, generation) then return {} end
  local isLatest = generation == latest
  local bytes = size(id, generation) + (isLatest and departedSize(id) or 0)
  if bytes > tonumber(allowedBytes) then return { digits(bytes) } end
  local name = field(id, generation)
  return { digits(bytes), digits(generation), isLatest and token or '', redis.call('HGET', summaries, name),
    redis.call('HGET', bodies, name), isLatest and redis.call('HGET', departed, id) or '' }
end

function operations.append(id, expectedToken, generation, token, summary, body, gone, ceiling, budget)
  local latest, latestToken = head(id)
  -- The client sends a command again after a reconnect.
  if latestToken == token then return { 'WRITTEN' } end
  if latestToken ~= expectedToken then return { 'STALE' } end
  local bytes = overhead + #id + #summary + #body + #gone
  local growth = bytes - (latest == 0 and 0 or size(id, latest) + departedSize(id))
  if growth > 0 and total('latestBytes') + growth > tonumber(ceiling) then return { 'FULL' } end

  add('latestBytes', growth)
  add('bytes', bytes - departedSize(id))
  redis.call('HSET', summaries, field(id, generation), summary)
  redis.call('HSET', bodies, field(id, generation), body)
  redis.call('HSET', departed, id, gone)
  redis.call('HSET', heads, id, generation .. ':' .. token)
  redis.call('ZADD', groups, 0, id)
  redis.call('ZADD', used, now, id)
  if latest > 0 then redis.call('ZADD', superseded, add('sequence', 1), field(id, latest)) end

  while total('bytes') > tonumber(budget) do
    local oldest = redis.call('ZRANGE', superseded, 0, 0)[1]
    if not oldest then break end
    local number, owner = string.match(oldest, '^(%d+):(.*)$')
    drop(owner, number)
  end
  return { 'WRITTEN' }
end

function operations.touch(id)
  redis.call('ZADD', used, 'XX', now, id)
  return {}
end

function operations.groups(after, limit, pageBytes)
  local ids = redis.call('ZRANGEBYLEX', groups, '(' .. after, '+', 'LIMIT', 0, limit + 1)
  return page(tonumber(limit), pageBytes, function(index)
    if ids[index] then return ids[index], (head(ids[index])) end
  end)
end

function operations.generations(id, below, limit, pageBytes)
  local latest = head(id)
  if latest == 0 then return {} end
  local first = math.min(latest + 1, tonumber(below))
  return page(tonumber(limit), pageBytes, function(index)
    if exists(id, first - index) then return id, first - index end
  end)
end

function operations.delete(id)
  local generation = head(id)
  if generation == 0 then return {} end
  local latestBytes, goneBytes = size(id, generation), departedSize(id)
  redis.call('HDEL', heads, id)
  redis.call('HDEL', departed, id)
  redis.call('ZREM', groups, id)
  redis.call('ZREM', used, id)
  add('latestBytes', -latestBytes - goneBytes)
  add('bytes', -goneBytes)
  while exists(id, generation) do
    drop(id, generation)
    generation = generation - 1
  end
  return {}
end

function operations.usage()
  return { digits(redis.call('ZCARD', groups)), digits(total('bytes')) }
end

for _, id in ipairs(redis.call('ZRANGEBYSCORE', used, '-inf', '(' .. expiredBefore)) do
  operations.delete(id)
end
return operations[ARGV[1]](unpack(ARGV, 5))
