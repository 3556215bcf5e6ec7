# Model-labelled survivors, for kinds.py. `dismissed`: a maintainer would pass over it unread.
# `matters`: it changes behaviour that matters. `read`: neither, or in `measuring` any `logic`
# survivor that is not dismissed. The rules were tuned on `tuning`.
tuning:
  cachetools/LFUCache.__touch:term.delete:8a93c01e: read, perhaps equivalent
  cachetools/LFUCache.__touch:term.delete:b12d07ff: read, perhaps equivalent
  cachetools/_TimedCache.__len__:argument.removal:3e973ca9: read, perhaps equivalent
  cachetools/_TimedCache.get:argument.removal:f79ac782: matters, an argument is lost or misplaced
  cachetools/TTLCache.__contains__:statement.delete:5c6fd415: matters, a wrong result
  cachetools/TTLCache.__setitem__:statement.delete:609def0e: matters, expiry or eviction
  cachetools/TTLCache.__setitem__:statement.delete:189de9ae: matters, expiry or eviction
  cachetools/TTLCache.__iter__:operator:8e5b1811: matters, expiry or eviction
  cachetools/TTLCache.__setstate__:statement.delete:445aa735: matters, expiry or eviction
  cachetools/TLRUCache.__contains__:statement.delete:a7fe15c0: matters, a wrong result
  cachetools/TLRUCache.__getitem__:name:8ce0f235: read, perhaps equivalent
  cachetools/TLRUCache.__iter__:term.delete:b806a313: matters, expiry or eviction
  cachetools/TLRUCache.popitem:statement.delete:9362da5f: matters, expiry or eviction
  cachetools/module:string.lower:c6eb035a: dismissed, a named tuple's name
  cachetools/module:string.upper:96fbdeec: dismissed, a named tuple's name
  cachetools/module:string.wrap:6e0f88c8: matters, a public field
  cachetools/_condition.wrapper:argument.removal:e239d314: matters, an argument is lost or misplaced
  cachetools/_condition.wrapper:statement.delete:38b9c0d5: matters, concurrency
  cachetools/_locked.wrapper:argument.removal:17eaf481: matters, an argument is lost or misplaced
  cachetools/_locked.wrapper:argument.removal:7a093faf: matters, an argument is lost or misplaced
  cachetools/_unlocked.wrapper:argument.removal:26699034: matters, an argument is lost or misplaced
  cachetools/_wrapper:statement.delete:26ff1f5d: matters, a wrapper's attributes
  cachetools/_wrapper:assignment:fb497196: dismissed, a placeholder
  cachetools/_DeprecatedDescriptorBase.__init__:statement.delete:4d72ba5a: matters, a wrapper's attributes
  cachetools/_DeprecatedDescriptorBase.__init__:assignment:1f99fbd7: matters, a wrapper's attributes
  cachetools/_locked_info.Descriptor.Wrapper.__init__:argument.removal:0e7411f8: matters, a wrapper's attributes
  cachetools/_condition.wrapper:argument.removal:009985c0: matters, an argument is lost or misplaced
  cachetools/_condition.Descriptor.Wrapper.__init__:argument.removal:e161a11e: matters, a wrapper's attributes
  cachetools/_locked.wrapper:argument.removal:441c8085: matters, an argument is lost or misplaced
  cachetools/_locked:argument.removal:82979895: matters, an argument is lost or misplaced
  cachetools/_unlocked.wrapper:argument.removal:e3ac5472: matters, an argument is lost or misplaced
  cachetools/_unlocked.wrapper:argument.removal:cfc0e31c: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.swap:00feb724: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.swap:8a154fa7: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.removal:981da671: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.removal:9ce330d5: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.removal:0b8e3ea3: matters, a wrapper's attributes
  cachetools/_cache.decorator:argument.removal:1eb99830: matters, concurrency
  cachetools/rr_cache:number:3027c0a0: dismissed, a cache's size
  cachetools/_HashedTuple.__hash__:assignment:56ca4522: read, perhaps equivalent
  cachetools/_HashedTuple.__radd__:argument.swap:20ee414d: matters, keys collide
  cachetools/hashkey:term.delete:3abef3b5: matters, keys collide
  cachetools/typedkey:term.delete:d01f6195: matters, keys collide
  humanize/module:string.wrap:645639bf: matters, a wrong result
  humanize/module:string.wrap:3f919130: matters, a wrong result
  humanize/get_translation:argument.removal:c744f1db: matters, a wrong result
  humanize/module:string.upper:b347bc2d: dismissed, a table's spelling
  humanize/clamp:operator:42e5f8ae: matters, a wrong result
  humanize/metric:number:c1908441: matters, a wrong result
  humanize/naturaldelta:argument.removal:302a121a: matters, a wrong result
  python-dotenv/run_command:argument.removal:aa0765c0: matters, a wrong result
  python-dotenv/DotEnv.__init__:name:14f41645: matters, a public default
  python-dotenv/resolve_variables:statement.delete:cb513dae: matters, a wrong result
  python-dotenv/find_dotenv:name:3ab3ec54: matters, a public default
  python-dotenv/find_dotenv._is_interactive:name:acd40fc4: matters, a wrong result
  python-dotenv/Atom.__ne__:operator.unary:3a37cb34: matters, a wrong result
  python-semver/main:number:1a1100f5: read, perhaps equivalent
  python-semver/deprecated:argument.removal:c18f0141: dismissed, a warning's text
  python-semver/bump_prerelease:string.upper:ea4a7b5b: matters, a public default
  python-semver/module:argument.removal:17416c49: dismissed, a warning's text
  python-semver/module:string.upper:f9c7f747: dismissed, a warning's text
  python-semver/module:string.wrap:22f81662: dismissed, a warning's text
  python-semver/module:argument.removal:b39daec4: dismissed, a warning's text
  python-semver/module:argument.removal:b0fb7fa3: dismissed, a warning's text
  python-semver/module:argument.removal:21a11899: dismissed, a warning's text
  python-semver/module:argument.removal:a3983733: dismissed, a warning's text
  python-semver/module:argument.removal:2f6481a7: dismissed, a warning's text
  python-semver/module:string.wrap:d1675ea4: dismissed, a warning's text
  python-semver/createparser:string.wrap:2f85a2c6: dismissed, version text
  python-semver/createparser:string.upper:eee5b255: dismissed, version text
  python-semver/createparser:argument.removal:35cc26ae: matters, a subcommand breaks
  python-semver/createparser:statement.delete:722730e1: matters, a subcommand breaks
  python-semver/Version.bump_build:string.upper:ac9084b1: matters, a public default
  python-semver/Version.next_version:term.delete:0b7edc64: matters, a wrong result
  python-semver/Version.__getitem__:term.delete:cb1e3ced: read, perhaps equivalent
  python-semver/Version.__hash__:argument.removal:ff0e5997: matters, keys collide
  tenacity/BaseAction:assignment:bbb3c81d: dismissed, a placeholder
  tenacity/BaseRetrying.__iter__:argument.removal:c848b827: read, perhaps equivalent
  tenacity/RetryCallState.__init__:assignment:55e769ca: dismissed, a placeholder
  tenacity/is_coroutine_callable:assignment:6f583ba2: matters, a wrong result
  tenacity/AsyncRetrying.__call__:argument.removal:f3c0637a: matters, an argument is lost or misplaced
  tenacity/retry_base.__ror__:argument.removal:952f2816: matters, an argument is lost or misplaced
  tenacity/TornadoRetrying.__call__:argument.removal:dbd08ff8: matters, an argument is lost or misplaced
  tenacity/TornadoRetrying.__call__:argument.removal:76f9ff92: matters, an argument is lost or misplaced
  cachetools/Cache.__setitem__:argument.removal:57e62143: dismissed, wording
  cachetools/Cache.__setitem__:string.wrap:e938fa81: dismissed, wording
  cachetools/Cache.__missing__:argument.removal:ecdab05d: read, the key in a KeyError
  cachetools/LFUCache.popitem:string.wrap:157cdeb4: dismissed, wording
  cachetools/LRUCache.popitem:argument.removal:fe7dbefa: dismissed, wording
  cachetools/LRUCache.popitem:string.wrap:82a042f3: dismissed, wording
  cachetools/LRUCache.popitem:argument.removal:2bf4d94a: dismissed, wording
  cachetools/RRCache.popitem:argument.removal:12b470e9: dismissed, wording
  cachetools/RRCache.popitem:argument.removal:e98d888d: dismissed, wording
  cachetools/TTLCache.popitem:string.wrap:6fcceeda: dismissed, wording
  cachetools/TTLCache.popitem:argument.removal:f7c60d95: dismissed, wording
  cachetools/TLRUCache.__delitem__:argument.removal:4fd234b6: read, the key in a KeyError
  cachetools/_DescriptorBase.__get__:argument.removal:91bb7d78: dismissed, wording
  cachetools/_DescriptorBase.__get__:number:c4a9e203: dismissed, stacklevel
  cachetools/_DescriptorBase.__get__:argument.removal:a91bf24e: dismissed, wording
  humanize/module:string.wrap:8b255116: dismissed, no effect
  python-dotenv/run_command:string.wrap:24420d29: matters, breaks Windows
  python-dotenv/run_command:statement.delete:781c9d02: matters, the command fails silently
  python-dotenv/unset_key:string.upper:80fd8763: dismissed, no effect
  python-dotenv/Reader.read:string.upper:fb65521a: dismissed, wording
  python-dotenv/Variable.__repr__:statement.delete:aa07e5d4: matters, repr raises
  python-semver/deprecated.wrapper:string.wrap:5b4b7297: dismissed, wording
  python-semver/deprecated.wrapper:operator.unary:5501f4b2: dismissed, wording
  python-semver/deprecated.wrapper:statement.delete:15725a67: dismissed, wording
  python-semver/deprecated.wrapper:argument.removal:e071236a: dismissed, wording
  python-semver/deprecated.wrapper:assignment:fbc8f4b3: dismissed, wording
  python-semver/deprecated.wrapper:term.delete:9fce211a: dismissed, wording
  python-semver/deprecated.wrapper:argument.removal:7c313f8f: dismissed, typing
  python-semver/deprecated.wrapper:argument.removal:778fbd27: dismissed, wording
  python-semver/module:assignment:04026551: dismissed, typing
  python-semver/module:argument.removal:ff26af26: dismissed, typing
  python-semver/cmd_check:string.upper:05a567bb: dismissed, wording
  python-semver/createparser:argument.removal:5ddea37c: dismissed, wording
  python-semver/createparser:argument.removal:2c4ff5bf: dismissed, wording
  python-semver/createparser:string.upper:2cdd58db: dismissed, wording
  python-semver/createparser:argument.removal:0738d603: dismissed, wording
  python-semver/createparser:argument.removal:2349b229: dismissed, wording
  python-semver/createparser:argument.removal:7dbbeeea: dismissed, wording
  python-semver/createparser:argument.removal:a53eb519: dismissed, wording
  python-semver/createparser:argument.removal:037a81fd: dismissed, wording
  python-semver/createparser:string.lower:5c08514e: dismissed, wording
  python-semver/createparser:argument.removal:1dabee50: dismissed, wording
  python-semver/createparser:string.upper:0949a449: dismissed, wording
  python-semver/createparser:string.lower:ab508eb4: dismissed, wording
  python-semver/createparser:string.upper:fa3492fa: dismissed, wording
  python-semver/process:statement.delete:bfe3316e: matters, the command fails silently
  python-semver/main:argument.removal:e1266b33: dismissed, wording
  python-semver/main:argument.removal:270c36bb: dismissed, wording
  python-semver/module:string.wrap:fb3eb757: dismissed, typing
  python-semver/module:string.upper:2b9df3bf: dismissed, typing
  python-semver/module:argument.removal:bc8e1389: dismissed, typing
  python-semver/module:string.lower:2b9de64b: dismissed, typing
  python-semver/module:argument.removal:3e6ef5c3: dismissed, typing
  python-semver/module:argument.removal:9e484bc3: dismissed, typing
  python-semver/Version.compare:argument.removal:7b48f313: dismissed, wording
  python-semver/Version.__getitem__:argument.removal:0047cb31: dismissed, typing
  python-semver/Version.__getitem__:string.wrap:a1f890e4: dismissed, wording
  python-semver/Version.match:string.upper:976da196: dismissed, wording
  python-semver/Version.parse:string.lower:8251aeef: dismissed, no effect
  tenacity/module:argument.removal:468f0967: dismissed, typing
  tenacity/BaseRetrying._post_stop_check_actions.exc_check:argument.removal:90227976: dismissed, typing
  tenacity/after_log.log_it:assignment:e908f42f: dismissed, a log
  tenacity/module:string.upper:809424de: dismissed, typing
  tenacity/module:argument.removal:8ffc8637: dismissed, typing
  tenacity/module:string.lower:f7808d0d: dismissed, typing
  tenacity/wait_exception.__call__:string.wrap:6c2bfbc3: dismissed, wording
  tenacity/wait_exponential_jitter.__init__:string.upper:b5cd81c8: dismissed, wording
measuring:
  cachetools/Cache.clear:statement.delete:40768233: read
  cachetools/FIFOCache.__setitem__:assignment:d0c71503: dismissed, a placeholder
  cachetools/LFUCache.clear:statement.delete:871537cb: read
  cachetools/LFUCache.__touch:term.delete:f8f53682: read
  cachetools/LFUCache.__touch:number:2e9c62f0: read
  cachetools/LFUCache.__touch:number:34eca3bc: read
  cachetools/LFUCache.__touch:term.delete:614d22a4: read
  cachetools/_TimedCache.pop:argument.removal:02d8ad24: read
  cachetools/_TimedCache.setdefault:argument.removal:b1653ec3: read
  cachetools/TTLCache.__setitem__:argument.removal:630831a1: read
  cachetools/TTLCache.__setstate__:argument.removal:17b56621: read
  cachetools/TTLCache.popitem:statement.delete:fa90bab5: read
  cachetools/TLRUCache:number:75ffbe92: dismissed, a tuning constant
  cachetools/TLRUCache.__getitem__:argument.removal:b59858c5: read
  cachetools/TLRUCache.expire:condition.negate:ba58d995: read
  cachetools/TLRUCache.expire:operator:3f1c27ba: dismissed, a tuning constant
  cachetools/TLRUCache.expire:statement.delete:8449d92d: read
  cachetools/module:string.wrap:38763be5: read
  cachetools/module:string.upper:1e2c9499: read
  cachetools/_locked_info.wrapper:argument.removal:c36c05e1: read
  cachetools/_unlocked_info.wrapper:argument.removal:ceac790c: read
  cachetools/_condition.wrapper:argument.removal:cbcebc40: read
  cachetools/_condition_info.Descriptor.Wrapper.__call__:lambda:33d2d104: read
  cachetools/_condition_info.Descriptor.Wrapper.__call__:keyword:40ea88ef: read
  cachetools/_condition_info.Descriptor.Wrapper.__call__:statement.delete:d7ace245: read
  cachetools/_condition.wrapper:statement.delete:f82659a2: read
  cachetools/_condition.Descriptor.Wrapper.__init__:argument.swap:41a5bb55: read
  cachetools/_condition:argument.removal:529a66b6: read
  cachetools/_locked.wrapper:argument.removal:8058b54a: read
  cachetools/_locked.wrapper:argument.removal:b24f7bcf: read
  cachetools/_locked:argument.removal:5b673013: read
  cachetools/_wrapper:argument.swap:311edd03: read
  cachetools/_wrapper:if_expression:b0ac55e2: read
  cachetools/_UnboundTTLCache.__init__:argument.swap:8ac387f2: read
  cachetools/lfu_cache:number:86c0d164: dismissed, a cache's size
  cachetools/rr_cache:argument.removal:1005d1c8: read
  cachetools/ttl_cache:argument.removal:c7fa32da: read
  cachetools/typedkey:term.delete:59f6f189: read
  cachetools/typedkey:statement.delete:2551e2a2: read
  humanize/module:string.upper:ece1a707: read
  humanize/module:string.wrap:381d2246: read
  humanize/module:string.lower:de9c229a: read
  humanize/module:string.wrap:4d2fd61c: read
  humanize/activate:assignment:14b5ef7d: dismissed, one false value for another
  humanize/thousands_separator:argument.removal:63861be0: read
  humanize/_format_not_finite:term.delete:568b7b61: read
  humanize/_format_not_finite:number:b5b1f77e: read
  humanize/ordinal:operator:2defecf8: read
  humanize/intcomma:string.wrap:2ccaec70: dismissed, the guard of a shortcut
  humanize/intcomma:term.delete:9f11217e: read
  humanize/module:number:a3119157: read
  humanize/module:string.upper:871f37f7: read
  humanize/intword:argument.swap:dce335f4: read
  humanize/metric:string.wrap:d812c0ee: read
  humanize/naturaldelta:argument.removal:c29e5dfd: dismissed, a singular form that is never used
  humanize/naturaldelta:argument.removal:d5b82f2a: read
  humanize/naturaldelta:string.wrap:605c0fb1: dismissed, a singular form that is never used
  humanize/naturaldelta:string.upper:ad7b4e2a: dismissed, a singular form that is never used
  humanize/naturaldelta:string.wrap:c627ed5e: dismissed, a singular form that is never used
  humanize/_convert_aware_datetime:statement.delete:deb20387: read
  humanize/precisedelta:statement.delete:fada65b2: read
  humanize/precisedelta:argument.swap:2a1a7537: read
  humanize/precisedelta:number:689265bb: read
  humanize/precisedelta:assignment.augmented:a5b4f4e6: read
  humanize/precisedelta:operator:f4d75f8e: read
  inflection/module:string.upper:55b328c1: read
  inflection/_irregular:number:7f167b3d: read
  inflection/_irregular:string.method.swap:fc42194d: read
  inflection/_irregular:number:3017cb53: read
  inflection/_irregular:string.method.swap:6de653ef: read
  inflection/_irregular:number:0afa9a83: read
  inflection/_irregular:number:41e3571d: read
  inflection/humanize:statement.delete:c2733d87: read
  inflection/parameterize:string.wrap:5c9bd551: read
  inflection/underscore:string.wrap:f1db63a3: read
  inflection/module:string.wrap:d2e91db0: read
  inflection/module:string.upper:ad912d0c: read
  python-dotenv/find_dotenv._is_debugger:keyword:7ea03248: read
  python-semver/main:operator:ffdb43ec: read
  python-semver/main:assignment:05032e01: read
  python-semver/main:number:2642401b: dismissed, no effect
  python-semver/max_ver:variable.neighbour:469ad3ff: read
  python-semver/max_ver:argument.removal:04f61dd8: read
  python-semver/cmd_bump:string.upper:7cdc30c8: read
  python-semver/createparser:string.upper:decc3340: read
  python-semver/createparser:string.wrap:8280593e: read
  python-semver/Version.next_version:term.delete:ac04d4b2: read
  python-semver/Version.next_version:argument.removal:ada4a85f: read
  python-semver/Version.replace:term.delete:21cdb47c: read
  tenacity/IterState:name:1cbd4520: dismissed, a placeholder
  tenacity/BaseRetrying._begin_iter:term.delete:17f32767: read
  tenacity/get_callback_name:condition.negate:bd1480e1: read
  tenacity/AsyncRetrying.__call__:argument.removal:b599c610: read
  tenacity/AsyncRetrying.__anext__:statement.delete:6030346c: read
  tenacity/retry_any.__call__:assignment:487f6ad9: dismissed, one false value for another
  tenacity/retry_all.__call__:keyword:86b1ecc2: read
  tenacity/TornadoRetrying.__call__:argument.removal:1a906b6d: read
  tenacity/wait_exponential.__call__:term.delete:31746511: read
  tenacity/wait_exponential.__call__:operator:62e4b8b5: read
  tenacity/wait_exponential.__call__:term.delete:b44feaf1: read
  cachetools/Cache.pop:argument.removal:9286c644: read, the key in a KeyError
  cachetools/FIFOCache.popitem:argument.removal:c9052ac4: dismissed
  cachetools/LFUCache.popitem:argument.removal:71690990: dismissed
  cachetools/RRCache.popitem:string.wrap:2db66edc: dismissed
  cachetools/_TimedCache.__repr__:argument.removal:580a0c1b: dismissed
  cachetools/TTLCache.popitem:argument.removal:a110a3d5: dismissed
  cachetools/TLRUCache.popitem:string.wrap:6607d4a2: dismissed
  cachetools/cachedmethod.decorator.make_info:string.wrap:89209d5d: dismissed
  cachetools/_warn_classmethod:string.upper:fce08858: dismissed
  cachetools/_warn_instance_dict:argument.removal:e1ab71ff: read, a warning without text
  cachetools/_warn_instance_dict:argument.removal:b81f7eac: dismissed
  cachetools/_WrapperBase.__init__:number:9d76fb36: dismissed
  cachetools/_DescriptorBase.__set_name__:argument.removal:f45d1956: dismissed
  cachetools/_DescriptorBase.__set_name__:string.lower:12375aaf: dismissed
  cachetools/_DescriptorBase.__set_name__:string.upper:fc1e1974: dismissed
  cachetools/_DescriptorBase.__get__:argument.removal:2507d05a: read, a warning without text
  cachetools/_DescriptorBase.__get__:number:d7bb26f1: dismissed
  cachetools/_DescriptorBase.__get__:assignment:988e07f0: dismissed
  cachetools/_DescriptorBase.__get__:string.upper:6b5216b3: dismissed
  humanize/module:string.upper:32d158b9: dismissed
  humanize/module:assignment:bf35a64f: dismissed
  humanize/precisedelta:statement.delete:cc038fa9: dismissed
  python-dotenv/module:string.upper:3a34b088: dismissed
  python-dotenv/unset_key:argument.removal:acf11966: read, logging fails
  python-semver/deprecated.wrapper:statement.delete:e8d85d80: dismissed
  python-semver/deprecated.wrapper:string.upper:8ccfc39c: dismissed
  python-semver/deprecated.wrapper:condition.negate:e95bbf4f: dismissed
  python-semver/deprecated.wrapper:statement.delete:8a1db8f0: dismissed
  python-semver/deprecated.wrapper:string.wrap:743544fd: dismissed
  python-semver/deprecated.wrapper:argument.removal:3a8dd487: dismissed
  python-semver/deprecated.wrapper:term.delete:5ea17e85: dismissed
  python-semver/deprecated.wrapper:operator:62c08dbc: dismissed
  python-semver/deprecated.wrapper:statement.delete:92699c07: dismissed
  python-semver/module:argument.removal:8591cc2b: dismissed
  python-semver/module:argument.removal:246413fe: dismissed
  python-semver/module:argument.removal:4ba96aa8: dismissed
  python-semver/module:argument.removal:fbe5a5a6: dismissed
  python-semver/module:string.wrap:1b846cce: dismissed
  python-semver/module:argument.removal:cf5e71e6: dismissed
  python-semver/module:argument.removal:4a12b286: dismissed
  python-semver/module:argument.removal:63cbafa6: dismissed
  python-semver/module:argument.removal:f55a0f61: dismissed
  python-semver/module:string.upper:0f3d4b0b: dismissed
  python-semver/module:string.wrap:ff1efa78: dismissed
  python-semver/module:string.wrap:e3d56f34: dismissed
  python-semver/module:argument.removal:3c968d82: dismissed
  python-semver/module:argument.removal:c00006a8: dismissed
  python-semver/module:assignment:58d30e47: dismissed
  python-semver/module:assignment:123ef717: dismissed
  python-semver/module:argument.removal:07cb0fd1: dismissed
  python-semver/module:argument.removal:e3364079: dismissed
  python-semver/cmd_bump:argument.removal:60d2362b: dismissed
  python-semver/cmd_check:argument.removal:122ffbd6: dismissed
  python-semver/cmd_check:string.wrap:ec2c1f55: dismissed
  python-semver/createparser:argument.removal:57fc1f29: dismissed
  python-semver/createparser:string.lower:82b7a502: dismissed
  python-semver/createparser:argument.removal:53228beb: dismissed
  python-semver/createparser:argument.removal:336322d0: dismissed
  python-semver/createparser:string.lower:b16cc039: dismissed
  python-semver/createparser:argument.removal:81488778: dismissed
  python-semver/createparser:string.wrap:cc28b9ff: dismissed
  python-semver/createparser:string.upper:eba34dd9: dismissed
  python-semver/createparser:string.lower:df0bd5ff: dismissed
  python-semver/createparser:string.wrap:373262ed: dismissed
  python-semver/createparser:string.wrap:8bf45da6: dismissed
  python-semver/createparser:argument.removal:0e38047a: dismissed
  python-semver/createparser:string.lower:fe02f0c0: dismissed
  python-semver/createparser:string.upper:f3eeb6f9: dismissed
  python-semver/createparser:string.wrap:74b73988: dismissed
  python-semver/createparser:argument.removal:0bd40c84: dismissed
  python-semver/createparser:string.wrap:4de98ebe: dismissed
  python-semver/createparser:string.upper:85c19c21: dismissed
  python-semver/createparser:argument.removal:878b9bbf: dismissed
  python-semver/createparser:string.lower:25d1bd69: dismissed
  python-semver/createparser:string.upper:18e92ae8: dismissed
  python-semver/createparser:string.lower:9c895325: dismissed
  python-semver/createparser:string.upper:81286e68: dismissed
  python-semver/createparser:argument.removal:3d57e9db: dismissed
  python-semver/createparser:argument.removal:6bf8354b: dismissed
  python-semver/createparser:string.lower:48d0f474: dismissed
  python-semver/module:string.upper:25c98457: dismissed
  python-semver/module:argument.removal:52ea71d6: dismissed
  python-semver/module:assignment:71b454e4: dismissed
  python-semver/module:argument.swap:aa5fe426: dismissed
  python-semver/module:argument.removal:75f41421: dismissed
  python-semver/module:argument.removal:dfdc40b8: dismissed
  python-semver/Version.__init__:string.lower:bf2eb869: dismissed
  python-semver/Version.__init__:argument.removal:714728f4: dismissed
  python-semver/Version.minor:string.wrap:805836dd: dismissed
  python-semver/Version.prerelease:string.wrap:41413c8b: dismissed
  python-semver/Version.match:string.wrap:5d17ed46: dismissed
  python-semver/Version.match:string.wrap:cbd58d7c: dismissed
  python-semver/Version.parse:operator:a6c1dfae: dismissed
  python-semver/Version.replace:string.wrap:c420bcb0: dismissed
  tenacity/module:string.wrap:0136d71b: dismissed
  tenacity/AsyncRetrying.__iter__:string.wrap:d123a606: dismissed
  tenacity/AsyncRetrying.__aiter__:assignment:e0876021: dismissed
  tenacity/AsyncRetrying.wraps:string.upper:1e82911d: dismissed
  tenacity/retry_if_exception_message.__init__:argument.removal:c2e469b4: dismissed
  tenacity/wait_exponential_jitter.__init__:argument.removal:663e266b: dismissed
