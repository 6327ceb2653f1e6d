package minos;

import java.io.*;
import java.lang.reflect.*;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Calls a student's functions; the arguments name their classes. `wire.rs` has the format of the two files. */
public final class Caller {
    private static final int DEEPEST = 50;
    private static StringTokenizer words;

    private Caller() {}

    public static void main(String[] classes) throws Throwable {
        try (BufferedReader calls = new BufferedReader(new FileReader("minos.calls"));
                OutputStream results = new FileOutputStream("minos.results")) {
            for (int left = Integer.parseInt(calls.readLine()); left > 0; left--) {
                words = new StringTokenizer(calls.readLine());
                words.nextToken();
                List<Method> methods = new ArrayList<>();
                String name = words.nextToken();
                for (String owner : classes) collect(Class.forName(owner, false, Caller.class.getClassLoader()), name, methods);
                words.nextToken();
                StringBuilder line = new StringBuilder(methods.isEmpty() ? "!" : "");
                if (!methods.isEmpty()) write(call(methods, (List<?>) read()), line, 0);
                results.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
            }
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        System.out.flush();
        Runtime.getRuntime().halt(0);
    }

    private static void collect(Class<?> owner, String name, List<Method> methods) {
        for (Method method : owner.getDeclaredMethods()) {
            boolean isIt = method.getName().replace("_", "").equalsIgnoreCase(name.replace("_", ""));
            if (isIt && !method.isSynthetic() && !Modifier.isAbstract(method.getModifiers())) methods.add(method);
        }
        for (Class<?> inner : owner.getDeclaredClasses()) collect(inner, name, methods);
    }

    /** Of several that take the arguments, a public one is meant before a helper, and an exact type before a wider. */
    private static Object call(List<Method> methods, List<?> given) throws ReflectiveOperationException {
        Method best = null;
        Object[] bestArguments = null;
        String why = "it takes the wrong number of parameters, where " + given.size() + " are given";
        for (Method method : methods) {
            Type[] types = method.getGenericParameterTypes();
            if (types.length != given.size() || best != null && rank(best, given).compareTo(rank(method, given)) <= 0) continue;
            try {
                Object[] arguments = new Object[types.length];
                for (int at = 0; at < types.length; at++) arguments[at] = convert(given.get(at), types[at]);
                best = method;
                bestArguments = arguments;
            } catch (ClassCastException | ArithmeticException mismatch) {
                why = mismatch.getMessage();
            }
        }
        if (best == null) throw new IllegalArgumentException(methods.get(0).getName() + " cannot be called: " + why);
        best.setAccessible(true);
        return best.invoke(Modifier.isStatic(best.getModifiers()) ? null : create(best.getDeclaringClass(), new ArrayList<>()), bestArguments);
    }

    private static String rank(Method method, List<?> given) {
        int widened = 0;
        for (int at = 0; at < given.size(); at++) {
            Class<?> type = method.getParameterTypes()[at];
            if (given.get(at) instanceof Integer && type != int.class || given.get(at) instanceof String && type != String.class) widened++;
        }
        return (Modifier.isPrivate(method.getModifiers()) ? "b" : "a") + widened + method;
    }

    private static Object create(Class<?> type, List<?> parts) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            Type[] types = constructor.getGenericParameterTypes();
            if (constructor.getParameterCount() != parts.size()) continue;
            Object[] arguments = new Object[parts.size()];
            for (int at = 0; at < arguments.length; at++) arguments[at] = convert(parts.get(at), types[at]);
            if (!isBuiltIn(type)) constructor.setAccessible(true);
            return constructor.newInstance(arguments);
        }
        throw new ClassCastException(type.getSimpleName() + " has no constructor with " + parts.size() + " parameters");
    }

    private static boolean isBuiltIn(Class<?> type) {
        return type.getName().startsWith("java.");
    }

    private static Object read() {
        String word = words.nextToken(), rest = word.substring(1);
        switch (word.charAt(0)) {
            case 'n': return null;
            case 'b': return rest.equals("1");
            case 'i': return Integer.valueOf(rest);
            case 'f': return Double.valueOf(rest);
            case 'j': case 'h': return Long.valueOf(rest);
            case 's':
                byte[] bytes = new byte[rest.length() / 2];
                for (int at = 0; at < bytes.length; at++) bytes[at] = (byte) Integer.parseInt(rest.substring(2 * at, 2 * at + 2), 16);
                return new String(bytes, StandardCharsets.UTF_8);
            case 'm':
                Map<Object, Object> map = new LinkedHashMap<>();
                for (int left = Integer.parseInt(rest); left > 0; left--) map.put(read(), read());
                return map;
            default:
                List<Object> list = new ArrayList<>();
                for (int left = Integer.parseInt(rest); left > 0; left--) list.add(read());
                return list;
        }
    }

    private static Class<?> erased(Type type) {
        if (type instanceof ParameterizedType) return erased(((ParameterizedType) type).getRawType());
        if (type instanceof GenericArrayType) return Array.newInstance(erased(part(type, 0)), 0).getClass();
        if (type instanceof TypeVariable) return erased(((TypeVariable<?>) type).getBounds()[0]);
        return type instanceof WildcardType ? erased(((WildcardType) type).getUpperBounds()[0]) : (Class<?>) type;
    }

    private static Type part(Type type, int index) {
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        if (type instanceof ParameterizedType) return ((ParameterizedType) type).getActualTypeArguments()[index];
        return erased(type).isArray() ? erased(type).getComponentType() : Object.class;
    }

    @SuppressWarnings("unchecked")
    private static Object convert(Object value, Type generic) throws ReflectiveOperationException {
        Class<?> type = erased(generic);
        if (type == Optional.class) return Optional.ofNullable(convert(value, part(generic, 0)));
        if (value instanceof Number) {
            Number number = (Number) value;
            if (type == double.class || type == Double.class) return number.doubleValue();
            if (type == float.class || type == Float.class) return number.floatValue();
            if (!(value instanceof Double) && (type == long.class || type == Long.class)) return number.longValue();
            if (!(value instanceof Double) && (type == int.class || type == Integer.class)) return Math.toIntExact(number.longValue());
            if (!(value instanceof Double) && type == BigInteger.class) return BigInteger.valueOf(number.longValue());
        } else if (value instanceof String) {
            if (type == char[].class) return ((String) value).toCharArray();
            if ((type == char.class || type == Character.class) && ((String) value).length() == 1) return ((String) value).charAt(0);
        } else if (value instanceof Map && Map.class.isAssignableFrom(type)) {
            Map<Object, Object> map = type.isAssignableFrom(LinkedHashMap.class) ? new LinkedHashMap<>() : new TreeMap<>();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                map.put(convert(entry.getKey(), part(generic, 0)), convert(entry.getValue(), part(generic, 1)));
            }
            return type.cast(map);
        } else if (value instanceof List) {
            List<?> items = (List<?>) value;
            if (type.isArray()) {
                Object array = Array.newInstance(type.getComponentType(), items.size());
                for (int at = 0; at < items.size(); at++) Array.set(array, at, convert(items.get(at), part(generic, 0)));
                return array;
            } else if (type == Map.Entry.class && items.size() == 2) {
                return new AbstractMap.SimpleEntry<>(convert(items.get(0), part(generic, 0)), convert(items.get(1), part(generic, 1)));
            } else if (Iterable.class.isAssignableFrom(type) && isBuiltIn(type)) {
                Collection<Object> collection = type.isAssignableFrom(ArrayList.class) ? new ArrayList<>()
                        : type.isAssignableFrom(LinkedList.class) ? new LinkedList<>()
                        : type == Set.class ? new LinkedHashSet<>() : (Collection<Object>) create(type, new ArrayList<>());
                for (Object item : items) collection.add(convert(item, part(generic, 0)));
                return collection;
            } else if (!isBuiltIn(type) && !type.isPrimitive()) {
                return create(type, items);
            }
        }
        if (value == null ? !type.isPrimitive() : type.isInstance(value) || value instanceof Boolean && type == boolean.class) return value;
        throw new ClassCastException("a parameter of type " + generic.getTypeName() + " cannot take " + value);
    }

    private static void write(Object value, StringBuilder line, int depth) throws ReflectiveOperationException {
        List<Object> items = new ArrayList<>();
        if (value instanceof Optional) value = ((Optional<?>) value).orElse(null);
        if (value instanceof OptionalInt) value = ((OptionalInt) value).isPresent() ? ((OptionalInt) value).getAsInt() : null;
        if (value == null) line.append(" n");
        else if (value instanceof Boolean) line.append((Boolean) value ? " b1" : " b0");
        else if (value instanceof Number) line.append(value instanceof Double || value instanceof Float || value instanceof java.math.BigDecimal ? " f" : " i").append(value);
        else if (value instanceof CharSequence || value instanceof Character || value instanceof Enum) hex(" s", value.toString(), line);
        else if (value instanceof char[]) hex(" s", new String((char[]) value), line);
        else if (depth > DEEPEST || !gather(value, items)) hex(" o", "<" + value.getClass().getSimpleName() + ">", line);
        else line.append(value instanceof Map ? " m" + items.size() / 2 : " l" + items.size());
        for (Object item : items) write(item, line, depth + 1);
    }

    /** The items of a collection, or the fields of one of the student's own classes, which stands for a tuple. */
    private static boolean gather(Object value, List<Object> items) throws ReflectiveOperationException {
        if (value instanceof Map) {
            for (Object entry : ((Map<?, ?>) value).entrySet()) gather(entry, items);
        } else if (value instanceof Map.Entry) {
            Collections.addAll(items, ((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
        } else if (value instanceof Iterable) {
            for (Object item : (Iterable<?>) value) items.add(item);
        } else if (value.getClass().isArray()) {
            for (int at = 0; at < Array.getLength(value); at++) items.add(Array.get(value, at));
        } else if (isBuiltIn(value.getClass())) {
            return false;
        } else {
            for (Field field : value.getClass().getDeclaredFields()) {
                field.setAccessible(true);
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) items.add(field.get(value));
            }
        }
        return true;
    }

    private static void hex(String letter, String text, StringBuilder line) {
        line.append(letter);
        for (byte part : text.getBytes(StandardCharsets.UTF_8)) line.append(Character.forDigit(part >> 4 & 15, 16)).append(Character.forDigit(part & 15, 16));
    }
}
