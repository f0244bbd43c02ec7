-- KEYS: a session's head, and the hash of its parts. ARGV: the action, the part or nothing, and the action's values.
local action, part = ARGV[1], ARGV[2]
if action == "delete" then
  return redis.call("DEL", KEYS[1], KEYS[2])
elseif action == "expire" then
  redis.call("EXPIRE", KEYS[2], ARGV[3])
  return redis.call("EXPIRE", KEYS[1], ARGV[3])
end
local stored
if part == "" then stored = redis.call("GET", KEYS[1]) else stored = redis.call("HGET", KEYS[2], part) end
if action == "get" then
  return stored
elseif (stored or "") ~= ARGV[3] then
  return 0
elseif part == "" then
  redis.call("SET", KEYS[1], ARGV[4])
  redis.call("PERSIST", KEYS[2])
else
  redis.call("HSET", KEYS[2], part, ARGV[4])
end
return 1
