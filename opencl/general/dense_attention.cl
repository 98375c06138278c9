// output = softmax(scale * q . k + bias) . v over keys that are not paged: an encoder's, or write-once state.
//
//   queries, keys   [batch][heads][rows][KEY_SIZE], values [..][VALUE_SIZE], bias [batch][heads][queries][keys]:
//                   each through its own strides, with dense rows; `has_bias` says whether the bias is read.
//                   KEY_TYPE and VALUE_TYPE are float or half; the rest is float
//   output          float [batch][queries][heads][VALUE_SIZE]
//   places          null, or Place [batch][columns] if keys and values lie in slots. Each sequence then has its own
//                   number of keys. Their `batch` stride is what a head gains with each key, and the biases lie one
//                   after another, with strides that count rows of keys
// Query i sees the keys before i + `reach`.
//
// A work-group takes TILE queries of one head: groups (tiles, heads, batch). Keys go in blocks, with a running maximum.
// What a query computes depends neither on its tile nor on the other queries.

#define DENSE_ARGUMENTS                                                                                           \
    global const KEY_TYPE *keys, global const VALUE_TYPE *values, global const Place *places, global const float *bias, \
        global float *output, global const float *queries, Operands given

// Makes the operands those of one sequence, whose keys and values lie in a slot. Returns the sequence.
INLINE long placed(Operands *operands, global const Place *places) {
    const Place key = places[operands->key_column], value = places[operands->value_column];
    const int count = key.nbytes / operands->bytes_per_key;
    operands->key_count = operands->reach = count;
    operands->keys.start += key.offset / sizeof(KEY_TYPE);
    operands->values.start += value.offset / sizeof(VALUE_TYPE);
    operands->keys.head += operands->keys.batch * count;
    operands->values.head += operands->values.batch * count;
    operands->bias.start = key.before / operands->bytes_per_key * operands->bias.batch;
    operands->bias.head *= count;
    operands->bias.row *= count;
    operands->keys.batch = operands->values.batch = operands->bias.batch = 0;
    return key.sequence;
}

#define FIND_OPERANDS          \
    Operands operands = given; \
    const long sequence = places ? placed(&operands, places + get_group_id(2) * given.columns) : (long)get_group_id(2)
#define HEAD_OF(buffer, strides) \
    (buffer + strides.start + sequence * strides.batch + (long)get_group_id(1) * strides.head)
#define OUTPUT_OF(query) \
    (output + ((sequence * operands.query_count + (query)) * get_num_groups(1) + get_group_id(1)) * VALUE_SIZE)

#define LOAD_OF(TYPE) load_##TYPE
#define LOAD(TYPE) LOAD_OF(TYPE)
